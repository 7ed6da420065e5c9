import { FileText, Lock, Upload as UploadIcon } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { NewDataset } from "@/features/datasets/NewDataset";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import {
  Badge,
  Button,
  Card,
  Empty,
  Facts,
  Filters,
  Loaded,
  PagedTable,
  SearchBox,
  Time,
  usePaging,
  useParam,
} from "@/ui";
import { useBase } from "./Base";
import { DocumentSheet } from "./DocumentSheet";
import { AgentLinks } from "./Reach";
import { Upload } from "./Upload";

const Query = graphql(`
  query KnowledgeDocuments($name: String!, $text: String, $first: Int, $after: String) {
    knowledgeBase(name: $name) {
      datasets(first: 20) { nodes { name } }
      documents(nameContains: $text, first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor }
        nodes { id name size updatedAt readers { id } }
      }
    }
  }
`);

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.max(bytes / 1e3, 0.1).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

export default function Documents() {
  const base = useBase();
  const [text, setText] = useParam("text");
  const [open, setOpen] = useParam("document");
  const [uploading, setUploading] = useState(false);
  const paging = usePaging(text);
  const live = useLive(Query, { name: base.name, text: text || null, ...paging.variables });
  const datasets = live.data?.knowledgeBase?.datasets.nodes ?? [];
  const empty = (
    <Empty icon={FileText} title={text ? "No document matches" : "No documents yet"}>
      {!text && "Upload Markdown, text, HTML or PDF files."}
    </Empty>
  );
  return (
    <div className="with-aside">
      <div className="stack">
        <Filters>
          <SearchBox label="Find a document by name" value={text} onChange={setText} />
          {base.mayEdit && (
            <Button variant="primary" icon={UploadIcon} onClick={() => setUploading(true)}>
              Upload
            </Button>
          )}
        </Filters>
        <Card flush>
          <Loaded live={live}>
            {({ knowledgeBase }) =>
              knowledgeBase && (
                <PagedTable
                  label="Documents"
                  paging={paging}
                  of={knowledgeBase.documents}
                  empty={empty}
                  columns={[
                    {
                      header: "Name",
                      cell: (row) => (
                        <div className="row">
                          <button
                            type="button"
                            className="row-link"
                            onClick={() => setOpen(row.id)}
                          >
                            {row.name}
                          </button>
                          {row.readers && <Badge icon={Lock}>Restricted</Badge>}
                        </div>
                      ),
                    },
                    { header: "Size", end: true, cell: (row) => size(row.size) },
                    {
                      header: "Changed",
                      end: true,
                      wide: true,
                      cell: (row) => <Time at={row.updatedAt} />,
                    },
                  ]}
                />
              )
            }
          </Loaded>
        </Card>
      </div>
      <div className="stack">
        <Card title="About">
          <Facts
            items={{
              Passages: count(base.embedding.passages),
              "Used by": <AgentLinks agents={base.agents} />,
            }}
          />
        </Card>
        <Card title="Tested by">
          {datasets.length ? (
            <ul>
              {datasets.map(({ name }) => (
                <li key={name}>
                  <Link to={to.dataset(name)}>{name}</Link>
                </li>
              ))}
            </ul>
          ) : (
            <p className="muted">A dataset measures whether questions find the right documents.</p>
          )}
          <div>
            <NewDataset knowledgeBase={base.id} />
          </div>
        </Card>
      </div>
      {uploading && <Upload base={base.id} onClose={() => setUploading(false)} />}
      {open && <DocumentSheet id={open} onClose={() => setOpen(null)} />}
    </div>
  );
}
