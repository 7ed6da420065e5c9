import { Lock, Table2 } from "lucide-react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { measuredSide } from "@/features/evals/EvalRunsTable";
import type { DatasetListQuery } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import { Badge, Card, Empty, Loaded, Page, PagedTable, RateBar, Time, usePaging } from "@/ui";
import { NewDataset } from "./NewDataset";

const Query = graphql(`
  query DatasetList($first: Int, $after: String) {
    datasets(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes {
        id name visibility
        agent { name }
        knowledgeBase { name }
        counts { total unreviewed }
        evalRuns(first: 10) { nodes { kind createdAt sides { name rate { passed failed share } } } }
      }
    }
  }
`);

export default function Datasets() {
  const paging = usePaging();
  const live = useLive(Query, paging.variables);
  const empty = (
    <Empty icon={Table2} title="No datasets yet">
      Import a file of questions, or have one written from your agent's conversations.
    </Empty>
  );
  return (
    <Page
      title="Datasets"
      description="Test questions, each with what its answer must satisfy."
      actions={<NewDataset />}
    >
      <Card flush>
        <Loaded live={live}>
          {({ datasets }) => (
            <PagedTable
              label="Datasets"
              paging={paging}
              of={datasets}
              empty={empty}
              columns={[
                {
                  header: "Name",
                  cell: (row) => (
                    <div className="row">
                      <Link className="row-link" to={to.dataset(row.name)}>
                        {row.name}
                      </Link>
                      {row.visibility === "PRIVATE" && <Badge icon={Lock}>Private</Badge>}
                    </div>
                  ),
                },
                {
                  header: "Tests",
                  wide: true,
                  cell: (row) =>
                    row.agent?.name ??
                    (row.knowledgeBase ? `Search of ${row.knowledgeBase.name}` : "–"),
                },
                {
                  header: "Cases",
                  wide: true,
                  cell: ({ counts }) => (
                    <>
                      {count(counts.total)}
                      {counts.unreviewed > 0 && (
                        <p className="muted small">{count(counts.unreviewed)} unreviewed</p>
                      )}
                    </>
                  ),
                },
                {
                  header: "Last pass rate",
                  cell: (row) => <LastRate runs={row.evalRuns.nodes} />,
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function LastRate({
  runs,
}: {
  runs: DatasetListQuery["datasets"]["nodes"][number]["evalRuns"]["nodes"];
}) {
  const run = runs.find(measuredSide);
  const side = run && measuredSide(run);
  if (!run || !side?.rate) return <span className="muted">–</span>;
  return (
    <>
      <RateBar rate={side.rate} />
      <p className="muted small">
        {side.name} · <Time at={run.createdAt} />
      </p>
    </>
  );
}
