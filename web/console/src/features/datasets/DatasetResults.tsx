import { FlaskConical } from "lucide-react";
import { graphql, useLive } from "@/api";
import { EvalRunsTable, measuredSide } from "@/features/evals/EvalRunsTable";
import { day } from "@/lib/format";
import { Card, Empty, LineChart, Loaded, Pager, usePaging } from "@/ui";
import { useDataset } from "./Dataset";

const Query = graphql(`
  query DatasetResults($name: String!, $first: Int, $after: String) {
    dataset(name: $name) {
      evalRuns(first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes { ...EvalRunRow }
      }
    }
  }
`);

export default function DatasetResults() {
  const { name } = useDataset();
  const paging = usePaging();
  const live = useLive(Query, { name, ...paging.variables });
  const empty = (
    <Empty icon={FlaskConical} title="This dataset has not been run">
      Run an eval to see how many of its cases pass.
    </Empty>
  );
  return (
    <Loaded live={live}>
      {({ dataset }) => {
        if (!dataset) return null;
        const points = dataset.evalRuns.nodes.toReversed().flatMap((run) => {
          const side = measuredSide(run);
          return side
            ? { label: `${side.name}, ${day(run.createdAt)}`, value: side.rate?.share ?? 0 }
            : [];
        });
        return (
          <>
            {points.length > 1 && (
              <Card title="Pass rate" description="Of the runs below that asked the whole dataset.">
                <LineChart label="Pass rate" points={points} />
              </Card>
            )}
            <Card flush>
              <EvalRunsTable runs={dataset.evalRuns.nodes} empty={empty} />
              <Pager paging={paging} of={dataset.evalRuns} />
            </Card>
          </>
        );
      }}
    </Loaded>
  );
}
