import { FlaskConical } from "lucide-react";
import { graphql, useLive } from "@/api";
import { Card, Empty, LinkButton, Loaded, Page, Pager, usePaging } from "@/ui";
import { EvalRunsTable } from "./EvalRunsTable";

const Runs = graphql(`
  query EvalRunList($first: Int, $after: String) {
    evalRuns(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...EvalRunRow }
    }
  }
`);

export default function EvalRuns() {
  const paging = usePaging();
  const live = useLive(Runs, paging.variables);
  const empty = (
    <Empty
      icon={FlaskConical}
      title="No eval runs yet"
      action={<LinkButton to="/datasets">Choose a dataset</LinkButton>}
    >
      An eval run asks a dataset's questions and grades the answers.
    </Empty>
  );
  return (
    <Page title="Evals" description="Every run of a dataset, by a person, a suite or the improver.">
      <Card flush>
        <Loaded live={live}>
          {({ evalRuns }) => (
            <>
              <EvalRunsTable runs={evalRuns.nodes} empty={empty} showDataset />
              <Pager paging={paging} of={evalRuns} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
