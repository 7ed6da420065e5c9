import { PencilLine, Rocket } from "lucide-react";
import { useState } from "react";
import { Outlet, useParams } from "react-router";
import { graphql, useLive } from "@/api";
import type { AgentFragment } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { Badge, Button, Loaded, NotFound, Page, ShareButton } from "@/ui";
import { ImproveButton } from "../sessions/ImproveButton";
import { changedParts, countOf, lacks } from "./agent";
import { PublishDialog } from "./PublishDialog";

const AgentQuery = graphql(`query AgentPage($name: String!) { agent(name: $name) { ...Agent } }`);

export default function AgentPage() {
  const live = useLive(AgentQuery, { name: useParams().agent ?? "" });
  return (
    <Loaded live={live}>
      {({ agent }) => (agent ? <Frame agent={agent} /> : <NotFound what="agent" />)}
    </Loaded>
  );
}

function Frame({ agent }: { agent: AgentFragment }) {
  const [publishing, setPublishing] = useState(false);
  const { name, latestVersion, draft } = agent;
  const changed = changedParts(agent).length > 0;
  const blocked =
    lacks(agent, "PUBLISH") ?? (changed ? null : "The draft is the same as the last version.");
  return (
    <Page
      title={name}
      description={draft.spec.description}
      crumbs={[{ to: "/agents", label: "Agents" }]}
      badges={
        <>
          {latestVersion && <Badge>v{latestVersion.number}</Badge>}
          {changed && (
            <Badge tone="info" icon={PencilLine}>
              {latestVersion ? "Unpublished changes" : "Not published"}
            </Badge>
          )}
        </>
      }
      actions={
        <>
          <ShareButton resource={agent} />
          <ImproveButton agent={agent} />
          <Button
            variant={changed ? "primary" : "secondary"}
            icon={Rocket}
            blocked={blocked}
            onClick={() => setPublishing(true)}
          >
            Publish
          </Button>
        </>
      }
      tabs={[
        { to: to.agent(name), label: "Build", end: true },
        { to: to.agent(name, "test"), label: "Test" },
        { to: to.agent(name, "evals"), label: "Evals", count: countOf(agent, "waiting") },
        { to: to.agent(name, "gaps"), label: "Knowledge gaps" },
        { to: to.agent(name, "history"), label: "History" },
        { to: to.agent(name, "environments"), label: "Environments" },
        { to: to.agent(name, "budgets"), label: "Budgets" },
      ]}
    >
      <Outlet context={agent} />
      {publishing && <PublishDialog agent={agent} onClose={() => setPublishing(false)} />}
    </Page>
  );
}
