import { Plus, Sparkles } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { graphql, useAction, useLive, useViewer } from "@/api";
import { to } from "@/lib/addresses";
import { Button, Checkbox, Dialog, Form, Input, Loaded, Notice, PricedAction, Select } from "@/ui";
import { WritingScope } from "./Writer";

const Targets = graphql(`
  query DatasetTargets {
    agents(first: 1000) { nodes { id name } }
    knowledgeBases(first: 1000) { nodes { id name } }
  }
`);

const Estimate = graphql(`
  query DatasetGenerateEstimate($agent: String!) { agent(name: $agent) { id datasetEstimate { ...WritingScope } } }
`);

const Create = graphql(`
  mutation DatasetCreate($name: String!, $agent: ID, $knowledgeBase: ID) {
    datasetCreate(name: $name, agent: $agent, knowledgeBase: $knowledgeBase) {
      dataset { name }
      userErrors { code field message }
    }
  }
`);

const Generate = graphql(`
  mutation DatasetGenerate($name: String!, $agent: ID!, $confirmedUsd: Decimal!) {
    datasetGenerate(name: $name, agent: $agent, confirmedUsd: $confirmedUsd) {
      writing { dataset { name } }
      userErrors { code field message }
    }
  }
`);

type Target = { id: string; name: string; isAgent: boolean };

/** `agent` or `knowledgeBase` is the id of what is chosen at first. */
export function NewDataset({ agent, knowledgeBase }: { agent?: string; knowledgeBase?: string }) {
  const [open, setOpen] = useState(false);
  const live = useLive(Targets, {}, { pause: !open });
  if (!useViewer().can("CREATE")) return null;
  return (
    <>
      <Button
        variant={agent || knowledgeBase ? "secondary" : "primary"}
        icon={Plus}
        onClick={() => setOpen(true)}
      >
        New dataset
      </Button>
      {open && (
        <Dialog title="New dataset" onClose={() => setOpen(false)}>
          <Loaded live={live}>
            {({ agents, knowledgeBases }) => (
              <Fields
                preset={agent ?? knowledgeBase}
                targets={[
                  ...agents.nodes.map((each) => ({ ...each, isAgent: true })),
                  ...knowledgeBases.nodes.map((each) => ({ ...each, isAgent: false })),
                ]}
              />
            )}
          </Loaded>
        </Dialog>
      )}
    </>
  );
}

function Fields({ targets, preset }: { targets: Target[]; preset?: string }) {
  const navigate = useNavigate();
  const [chosen, setChosen] = useState(preset);
  const [typed, setTyped] = useState<string>();
  const [written, setWritten] = useState(false);
  const create = useAction(Create, { inline: true });
  const target = targets.find(({ id }) => id === chosen) ?? targets[0];
  if (!target)
    return (
      <Notice>A dataset tests an agent or a knowledge base. Create one of those first.</Notice>
    );
  const name = typed ?? `${target.name}-questions`;
  const generating = written && target.isAgent;
  const submit = async () => {
    if (generating) return;
    const made = await create.run({
      name,
      [target.isAgent ? "agent" : "knowledgeBase"]: target.id,
    });
    if (made?.dataset) navigate(to.dataset(made.dataset.name));
  };
  return (
    <Form action={create} onSubmit={submit}>
      <Select
        label="What it tests"
        value={target.id}
        onChange={(event) => setChosen(event.target.value)}
        options={targets.map((each) => ({
          value: each.id,
          label: each.isAgent ? `The agent ${each.name}` : `The search of ${each.name}`,
        }))}
      />
      <Input
        name="name"
        label="Name"
        required
        value={name}
        onChange={(event) => setTyped(event.target.value)}
      />
      {target.isAgent && (
        <Checkbox
          label="Write it from conversations"
          hint="Takes complaints, and a sample of what goes well. The dataset starts as private."
          checked={written}
          onChange={() => setWritten(!written)}
        />
      )}
      {generating ? (
        <Generating agent={target} name={name} />
      ) : (
        <div className="row end">
          <Button type="submit" variant="primary" pending={create.pending}>
            Create
          </Button>
        </div>
      )}
    </Form>
  );
}

function Generating({ agent, name }: { agent: Target; name: string }) {
  const navigate = useNavigate();
  const live = useLive(
    Estimate,
    { agent: agent.name },
    { when: (change) => change.topic === agent.id },
  );
  const generate = useAction(Generate, { inline: true });
  const estimate = live.loading ? null : live.data?.agent?.datasetEstimate;
  const confirm = async (confirmedUsd: string) => {
    const dataset = (await generate.run({ name, agent: agent.id, confirmedUsd }))?.writing?.dataset;
    if (dataset) navigate(to.dataset(dataset.name));
  };
  return (
    <>
      <WritingScope estimate={estimate} problem={live.error} />
      <PricedAction icon={Sparkles} estimate={estimate} action={generate} onConfirm={confirm}>
        Write dataset
      </PricedAction>
    </>
  );
}
