import { Activity as ActivityIcon, Upload } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { ImportDialog } from "@/features/datasets/ImportDialog";
import { count, plural } from "@/lib/format";
import { Button, Card, Empty, LinkButton, Loaded, Page, Select } from "@/ui";
import { Runs } from "./Runs";

const Agents = graphql(`
  query ActivityAgents { agents(first: 1000) { nodes { id name permissions } } }
`);

const Import = graphql(`
  mutation RunsImport($agent: ID!, $file: FileInput!) {
    runsImport(agent: $agent, file: $file) {
      recorded { added rated unchanged notes }
      userErrors { code field message }
    }
  }
`);

export default function Activity() {
  const live = useLive(Agents, {});
  const [params, setParams] = useSearchParams();
  const agents =
    live.data?.agents.nodes.filter((each) => each.permissions.includes("RUNS_VIEW")) ?? [];
  const name = params.get("agent") ?? agents[0]?.name;
  const agent = agents.find((each) => each.name === name);
  const importing = agent?.permissions.includes("RUNS_RECORD") && <ImportRuns agent={agent} />;
  const choice = agents.length > 0 && (
    <Select
      label="Agent"
      hideLabel
      value={agent?.name ?? ""}
      onChange={(event) => setParams({ agent: event.target.value })}
      options={[
        ...(agent ? [] : [{ value: "", label: "Choose an agent" }]),
        ...agents.map(({ name }) => ({ value: name, label: name })),
      ]}
    />
  );
  return (
    <Page
      title="Activity"
      description="What agents were asked, what they answered, and what people thought."
      actions={
        <>
          {choice}
          {importing}
        </>
      }
    >
      <Loaded live={live}>
        {() =>
          agent ? (
            <Runs key={agent.id} agent={agent.name} />
          ) : (
            <Card>
              <Empty
                icon={ActivityIcon}
                title="No runs to show"
                action={<LinkButton to="/agents">See agents</LinkButton>}
              >
                Conversations are shown to those who may read an agent's runs.
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function ImportRuns({ agent }: { agent: { id: string; name: string } }) {
  const [open, setOpen] = useState(false);
  const action = useAction(Import, { inline: true });
  const send = async (file: { name: string; base64: string }) => {
    const recorded = (await action.run({ agent: agent.id, file }))?.recorded;
    if (!recorded) return;
    const summary = `${plural(recorded.added, "run")} added, ${count(recorded.rated)} rated anew, ${count(recorded.unchanged)} already there`;
    return { summary, notes: recorded.notes };
  };
  return (
    <>
      <Button icon={Upload} onClick={() => setOpen(true)}>
        Import runs
      </Button>
      {open && (
        <ImportDialog
          title={`Import runs of ${agent.name}`}
          action={action}
          send={send}
          onClose={() => setOpen(false)}
          example={"input,output,rating,comment\nCan I return this?,Within 14 days.,down,It is 30."}
        />
      )}
    </>
  );
}
