import { CircleCheck, FileDiff, type LucideIcon, Sparkles, Stamp } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { graphql } from "@/api";
import type { DashboardWaitingFragment as Data } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, plural } from "@/lib/format";
import { Badge, Button, Card, Empty, Status, Time } from "@/ui";

graphql(`
  fragment DashboardWaiting on Query {
    waitingSessions(first: $waiting) {
      totalCount
      nodes { id status step createdAt agent { name } currentAttempt { verdict } nextStepBlocked { message } }
    }
    approvals(first: 1) @include(if: $approves) { totalCount nodes { tool createdAt } }
    bodyProposals(first: $waiting) { totalCount nodes { id createdAt resource { __typename name } } }
  }
`);

export const waitingCount = (data: Data) =>
  data.waitingSessions.totalCount +
  (data.approvals?.totalCount ?? 0) +
  data.bodyProposals.totalCount;

const NEXT: Record<string, string> = {
  UNDERSTAND: "See what went wrong",
  CHANGES: "Choose the changes to test",
  TEST: "Go on with the test",
};

export function Waiting({ data, onMore }: { data: Data; onMore: () => void }) {
  const { waitingSessions: sessions, approvals, bodyProposals: proposals } = data;
  const call = approvals?.nodes[0];
  const more =
    sessions.totalCount - sessions.nodes.length + proposals.totalCount - proposals.nodes.length;
  return (
    <Card
      title="Waiting for you"
      flush
      footer={
        more > 0 && (
          <>
            <Button small onClick={onMore}>
              Show more
            </Button>
            <span className="muted small">{count(more)} not shown</span>
          </>
        )
      }
    >
      {!waitingCount(data) && (
        <Empty icon={CircleCheck} title="Nothing is waiting">
          Sessions and approvals that need a decision appear here.
        </Empty>
      )}
      <ul className="list">
        {approvals && call && (
          <Item
            icon={Stamp}
            to="/approvals"
            title={`${plural(approvals.totalCount, "tool call")} to approve`}
            detail={call.tool}
            at={call.createdAt}
          >
            <Badge tone="warn">Run on hold</Badge>
          </Item>
        )}
        {sessions.nodes.map(
          ({
            id,
            agent,
            status,
            step,
            createdAt,
            nextStepBlocked,
            currentAttempt: { verdict },
          }) => (
            <Item
              key={id}
              icon={Sparkles}
              to={to.session(agent.name, id)}
              title={`Improve ${agent.name}`}
              detail={
                status === "FAILED"
                  ? "A step failed"
                  : (status === "WAITING" && nextStepBlocked?.message) ||
                    (NEXT[step] ?? "Decide on the result")
              }
              at={createdAt}
            >
              <Status value={verdict ?? status} />
            </Item>
          ),
        )}
        {proposals.nodes.map(({ id, resource: { __typename, name }, createdAt }) => (
          <Item
            key={id}
            icon={FileDiff}
            to={__typename === "Skill" ? to.skill(name) : to.contextFile(name)}
            title={`A change to ${name}`}
            detail="Apply or discard it"
            at={createdAt}
          >
            <Status value="WAITING" />
          </Item>
        ))}
      </ul>
    </Card>
  );
}

type ItemProps = {
  icon: LucideIcon;
  to: string;
  title: string;
  detail: string;
  at: string;
  children: ReactNode;
};

function Item({ icon: Icon, to, title, detail, at, children }: ItemProps) {
  return (
    <li className="row nowrap">
      <span className="tile only-wide">
        <Icon />
      </span>
      <div className="grow">
        <Link className="row-link" to={to}>
          {title}
        </Link>
        <p className="muted small">
          {detail} · <Time at={at} />
        </p>
      </div>
      {children}
    </li>
  );
}
