import { BookOpen, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { graphql, useAction, useLive, useViewer } from "@/api";
import { to } from "@/lib/addresses";
import { count } from "@/lib/format";
import {
  Button,
  Card,
  Empty,
  FormDialog,
  Input,
  Loaded,
  Page,
  PagedTable,
  usePaging,
  type Values,
} from "@/ui";
import { EmbeddingBadge } from "./Embedding";
import { AgentLinks } from "./Reach";

const Query = graphql(`
  query KnowledgeList($first: Int, $after: String) {
    knowledgeBases(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { id name description documentCount embedding { state } agents { name } }
    }
  }
`);

const Create = graphql(`
  mutation KnowledgeCreate($name: String!, $description: String!) {
    knowledgeBaseCreate(name: $name, description: $description) {
      knowledgeBase { name }
      userErrors { code field message }
    }
  }
`);

export default function Bases() {
  const paging = usePaging();
  const live = useLive(Query, paging.variables);
  const empty = (
    <Empty icon={BookOpen} title="No knowledge bases yet">
      Put your help pages and manuals into one, and bind it to an agent.
    </Empty>
  );
  return (
    <Page
      title="Knowledge"
      description="Documents that agents search by keywords and meaning."
      actions={useViewer().can("CREATE") && <NewBase />}
    >
      <Card flush>
        <Loaded live={live}>
          {({ knowledgeBases }) => (
            <PagedTable
              label="Knowledge bases"
              paging={paging}
              of={knowledgeBases}
              empty={empty}
              columns={[
                {
                  header: "Name",
                  cell: (row) => (
                    <>
                      <Link className="row-link" to={to.knowledgeBase(row.name)}>
                        {row.name}
                      </Link>
                      <p className="muted small clamp">{row.description}</p>
                    </>
                  ),
                },
                {
                  header: "Used by",
                  wide: true,
                  cell: (row) => <AgentLinks agents={row.agents} />,
                },
                {
                  header: "Search",
                  wide: true,
                  cell: (row) => <EmbeddingBadge state={row.embedding.state} />,
                },
                { header: "Documents", end: true, cell: (row) => count(row.documentCount) },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function NewBase() {
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const create = useAction(Create, { inline: true });
  const submit = async (values: Values) => {
    const made = await create.run({
      name: values.text("name"),
      description: values.text("description"),
    });
    if (made?.knowledgeBase) navigate(to.knowledgeBase(made.knowledgeBase.name));
  };
  return (
    <>
      <Button variant="primary" icon={Plus} onClick={() => setOpen(true)}>
        New knowledge base
      </Button>
      {open && (
        <FormDialog
          title="New knowledge base"
          submit="Create"
          action={create}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <Input name="name" label="Name" required placeholder="handbook" />
          <Input name="description" label="What it holds" />
        </FormDialog>
      )}
    </>
  );
}
