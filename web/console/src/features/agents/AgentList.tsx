import { Bot, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { graphql, useAction, useLive, useViewer } from "@/api";
import type { AgentRowFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { percent, plural } from "@/lib/format";
import {
  Badge,
  Button,
  Card,
  Empty,
  FormDialog,
  Input,
  LineChart,
  Loaded,
  Notice,
  Page,
  PagedTable,
  ratePoints,
  Select,
  Status,
  Textarea,
  usePaging,
} from "@/ui";
import "./agents.css";

graphql(`
  fragment AgentRow on Agent {
    id name needsAttention
    draft { spec { description model } }
    latestVersion { number }
    openSession { id status }
    passRates { day rate { passed failed share total } }
  }
`);

const Agents = graphql(`
  query AgentList($first: Int, $after: String) {
    agents(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...AgentRow } }
  }
`);

const Models = graphql(`query AgentModels { modelProfiles(first: 1000) { nodes { name } } }`);

const Create = graphql(`
  mutation AgentCreate($name: String!, $spec: SpecInput!) {
    agentCreate(name: $name, spec: $spec) { agent { name } userErrors { code field message } }
  }
`);

export default function AgentList() {
  const [creating, setCreating] = useState(false);
  const paging = usePaging();
  const live = useLive(Agents, paging.variables);
  const create = useViewer().can("CREATE") && (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New agent
    </Button>
  );
  return (
    <Page
      title="Agents"
      description="Build an agent, test it, and improve it from what goes wrong."
      actions={create}
    >
      <Card flush>
        <Loaded live={live}>
          {({ agents }) => (
            <PagedTable
              label="Agents"
              paging={paging}
              of={agents}
              empty={
                <Empty icon={Bot} title="No agents yet">
                  An agent is a model with instructions, tools and knowledge.
                </Empty>
              }
              columns={[
                {
                  header: "Agent",
                  cell: ({ name, draft }) => (
                    <div className="agent-cell">
                      <Link className="row-link" to={to.agent(name)}>
                        {name}
                      </Link>
                      <span className="muted small clamp">{draft.spec.description}</span>
                    </div>
                  ),
                },
                { header: "State", cell: (agent) => <Attention agent={agent} /> },
                {
                  header: "Pass rate in evals",
                  wide: true,
                  cell: (agent) => <PassRate agent={agent} />,
                },
                { header: "Model", wide: true, cell: ({ draft }) => draft.spec.model },
                {
                  header: "Version",
                  end: true,
                  wide: true,
                  cell: ({ latestVersion }) => (latestVersion ? `v${latestVersion.number}` : "–"),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {creating && <CreateDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

function Attention({
  agent: { name, openSession, needsAttention, latestVersion },
}: {
  agent: AgentRowFragment;
}) {
  if (openSession) {
    const working = openSession.status === "QUEUED" || openSession.status === "RUNNING";
    return (
      <Link to={to.session(name, openSession.id)}>
        <Status value={working ? "RUNNING" : "WAITING"}>
          {working ? "Improving" : "Waiting for you"}
        </Status>
      </Link>
    );
  }
  if (needsAttention)
    return (
      <Link to={to.session(name, "new")} title="Recent answers were rated down or failed">
        <Badge tone="warn">Needs attention</Badge>
      </Link>
    );
  return <Badge>{latestVersion ? "Published" : "Draft"}</Badge>;
}

function PassRate({ agent }: { agent: AgentRowFragment }) {
  const points = ratePoints(agent.passRates);
  const last = agent.passRates.at(-1)?.rate;
  if (!last) return <span className="muted">Not measured</span>;
  return (
    <div className="row nowrap">
      <span className="agent-rate number">
        <b>{percent(last.share)}</b>{" "}
        <span className="muted small">of {plural(last.total, "answer")}</span>
      </span>
      {points.length > 1 && <LineChart spark label="Pass rate" points={points} />}
    </div>
  );
}

function CreateDialog({ onClose }: { onClose: () => void }) {
  const navigate = useNavigate();
  const { can } = useViewer();
  const live = useLive(Models, {});
  const models = live.data?.modelProfiles.nodes;
  const create = useAction(Create, { inline: true });
  return (
    <FormDialog
      title="New agent"
      description="It starts as a draft, which nobody is served until you publish it."
      submit="Create agent"
      action={create}
      onClose={onClose}
      onSubmit={async ({ text }) => {
        const spec = {
          model: text("model"),
          description: text("description"),
          instructions: text("instructions"),
        };
        const made = await create.run({ name: text("name"), spec });
        if (made?.agent) navigate(to.agent(made.agent.name));
      }}
    >
      {can("ASSISTANT_USE") && (
        <p>
          <Link to="/architect">Describe it instead</Link>, and the Architect drafts it.
        </p>
      )}
      {live.error && <Loaded live={live} />}
      {models?.length === 0 && (
        <Notice tone="warn">
          An agent needs a model. <Link to="/settings/models">Add one first</Link>.
        </Notice>
      )}
      <Input
        label="Name"
        name="name"
        required
        hint="Letters, digits, dots, dashes and underscores."
      />
      <Input label="Description" name="description" />
      <Select
        label="Model"
        name="model"
        required
        options={(models ?? []).map(({ name }) => ({ value: name, label: name }))}
      />
      <Textarea label="Instructions" name="instructions" rows={5} />
    </FormDialog>
  );
}
