import { Sparkles } from "lucide-react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { dayAndTime, money } from "@/lib/format";
import { Card, Empty, Loaded, PagedTable, Status, usePaging } from "@/ui";
import { standing } from "./session";

const Sessions = graphql(`
  query AgentSessions($name: String!, $first: Int, $after: String) {
    agent(name: $name) {
      sessions(first: $first, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes {
          id status step createdAt spentUsd
          createdBy { name }
          version { number }
          selectedAttempt { verdict }
          currentAttempt { verdict }
        }
      }
    }
  }
`);

export function SessionList({ name }: { name: string }) {
  const paging = usePaging(null, 10);
  const live = useLive(Sessions, { name, ...paging.variables });
  return (
    <Card flush title="Improvement sessions">
      <Loaded live={live}>
        {({ agent }) =>
          agent && (
            <PagedTable
              label="Improvement sessions"
              paging={paging}
              of={agent.sessions}
              empty={
                <Empty icon={Sparkles} title="No sessions yet">
                  Improve leads from what went wrong to a tested change.
                </Empty>
              }
              columns={[
                {
                  header: "Started",
                  cell: ({ id, createdAt }) => (
                    <Link className="row-link" to={to.session(name, id)}>
                      {dayAndTime(createdAt)}
                    </Link>
                  ),
                },
                { header: "By", wide: true, cell: (row) => row.createdBy?.name },
                {
                  header: "Result",
                  wide: true,
                  cell: (row) => {
                    const { verdict } = row.selectedAttempt ?? row.currentAttempt;
                    return verdict ? <Status value={verdict} /> : "–";
                  },
                },
                {
                  header: "Decision",
                  cell: (row) => (
                    <Status value={row.status}>
                      {row.version
                        ? `Published as v${row.version.number}`
                        : row.status === "WAITING"
                          ? "Waiting for you"
                          : standing(row)}
                    </Status>
                  ),
                },
                { header: "Cost", end: true, wide: true, cell: (row) => money(row.spentUsd) },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
