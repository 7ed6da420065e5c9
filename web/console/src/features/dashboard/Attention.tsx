import { CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { ImproveButton } from "@/features/sessions/ImproveButton";
import { to } from "@/lib/addresses";
import { count, plural } from "@/lib/format";
import { Button, Card, Empty } from "@/ui";

const Trouble = graphql(`
  query DashboardTrouble($name: String!) {
    agent(name: $name) {
      name permissions needsAttention openSession { id }
     
      suggestionCounts { waiting }
      environments {
        name
        version { inProduction { figures { version runs ratedDown { count } failed { count } } } }
      }
    }
  }
`);

const AT_A_TIME = 5;

export function Attention({ agents }: { agents: { id: string; name: string }[] }) {
  const [shown, setShown] = useState(AT_A_TIME);
  const more = agents.length > shown && (
    <Button small onClick={() => setShown(shown + AT_A_TIME)}>
      Show more
    </Button>
  );
  return (
    <Card
      title="Agents that need attention"
      description="Rated down or failed in production, in the last 30 days"
      flush
      footer={more}
    >
      {!agents.length && <Empty icon={CircleCheck} title="No complaints or failures" />}
      <ul className="list">
        {agents.slice(0, shown).map((agent) => (
          <Row key={agent.id} {...agent} />
        ))}
      </ul>
    </Card>
  );
}

function Row({ id, name }: { id: string; name: string }) {
  const agent = useLive(Trouble, { name }, { when: ({ topic }) => topic === id }).data?.agent;
  const figures = agent?.environments.find((each) => each.name === "production")?.version
    ?.inProduction?.figures;
  const waiting = agent?.suggestionCounts.reduce((sum, each) => sum + each.waiting, 0);
  return (
    <li className="row nowrap">
      <span className="tile only-wide">
        <TriangleAlert className="text-warn" />
      </span>
      <div className="grow">
        <Link className="row-link" to={to.agent(name)}>
          {name}
        </Link>
        <p className="muted small">
          {figures
            ? [
                `v${figures.version}`,
                plural(figures.runs, "run"),
                figures.ratedDown.count && `${count(figures.ratedDown.count)} rated down`,
                figures.failed.count && `${count(figures.failed.count)} failed`,
                waiting && plural(waiting, "suggestion"),
              ]
                .filter(Boolean)
                .join(" · ")
            : "\u00a0"}
        </p>
      </div>
      {agent && <ImproveButton small agent={agent} />}
    </li>
  );
}
