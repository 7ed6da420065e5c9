import { Lock, Table2 } from "lucide-react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import {
  Badge,
  Card,
  Empty,
  Loaded,
  Page,
  Pager,
  RateBar,
  Status,
  Table,
  Time,
  usePaging,
} from "@/ui";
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
        evalRuns(first: 1) { nodes { status createdAt sides { rate { passed failed share } } } }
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
            <>
              <Table
                label="Datasets"
                rows={datasets.nodes}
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
                    end: true,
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
                    header: "Last run",
                    cell: ({
                      evalRuns: {
                        nodes: [last],
                      },
                    }) => {
                      const rate = last?.sides.at(-1)?.rate;
                      return rate ? (
                        <RateBar rate={rate} />
                      ) : last ? (
                        <Status value={last.status} />
                      ) : (
                        <span className="muted">Never run</span>
                      );
                    },
                  },
                  {
                    header: "When",
                    end: true,
                    wide: true,
                    cell: (row) => <Time at={row.evalRuns.nodes[0]?.createdAt} />,
                  },
                ]}
              />
              <Pager paging={paging} of={datasets} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
