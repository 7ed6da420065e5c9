import { History } from "lucide-react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import { Card, Empty, Loaded, PagedTable, Time, usePaging } from "@/ui";
import { useDataset } from "./Dataset";

const Query = graphql(`
  query DatasetVersions($name: String!, $first: Int, $after: String) {
    dataset(name: $name) {
      versions(first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes { number added changed removed createdAt createdBy { name } }
      }
    }
  }
`);

export default function Versions() {
  const { name } = useDataset();
  const paging = usePaging();
  const live = useLive(Query, { name, ...paging.variables });
  const empty = (
    <Empty icon={History} title="No versions yet">
      Each change to the cases makes one.
    </Empty>
  );
  return (
    <Card flush>
      <Loaded live={live}>
        {({ dataset }) =>
          dataset && (
            <PagedTable
              label="Versions"
              paging={paging}
              of={dataset.versions}
              rowKey={(row) => row.number}
              empty={empty}
              columns={[
                {
                  header: "Version",
                  cell: ({ number }) => (
                    <Link className="row-link" to={`${to.dataset(name)}?version=${number}`}>
                      Version {number}
                    </Link>
                  ),
                },
                {
                  header: "Cases",
                  cell: (row) =>
                    (["added", "changed", "removed"] as const)
                      .filter((what) => row[what])
                      .map((what) => `${count(row[what])} ${what}`)
                      .join(", "),
                },
                { header: "By", wide: true, cell: (row) => row.createdBy?.name },
                { header: "When", end: true, cell: (row) => <Time at={row.createdAt} /> },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}
