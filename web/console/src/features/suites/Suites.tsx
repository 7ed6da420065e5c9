import { graphql, useLive } from "@/api";
import { Card, Loaded, Page, Pager, usePaging } from "@/ui";
import { NewSuite } from "./SuiteForm";
import { SuitesTable } from "./SuitesTable";

const Query = graphql(`
  query SuiteList($first: Int, $after: String) {
    suites(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...SuiteRow }
    }
  }
`);

export default function Suites() {
  const paging = usePaging();
  const live = useLive(Query, paging.variables);
  return (
    <Page
      title="Suites"
      description="Datasets that watch an environment, and what they demand."
      actions={<NewSuite />}
    >
      <Card flush>
        <Loaded live={live}>
          {({ suites }) => (
            <>
              <SuitesTable suites={suites.nodes} />
              <Pager paging={paging} of={suites} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
