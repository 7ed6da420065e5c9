import { Plus } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { graphql, useAction, useLive, useViewer } from "@/api";
import { AgentLinks } from "@/features/knowledge/Reach";
import {
  Button,
  Card,
  Empty,
  FormDialog,
  Input,
  Loaded,
  Loading,
  Page,
  PagedTable,
  Status,
  Textarea,
  Time,
  usePaging,
  type Values,
} from "@/ui";
import { useKind } from "./kinds";

graphql(`
  fragment BodyRow on VersionedText { id name description version updatedAt agents { name } proposal { id } }
`);

const Query = graphql(`
  query BodyList($isSkill: Boolean!, $first: Int, $after: String) {
    skills(first: $first, after: $after) @include(if: $isSkill) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...BodyRow }
    }
    contextFiles(first: $first, after: $after) @skip(if: $isSkill) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { ...BodyRow }
    }
  }
`);

const Create = graphql(`
  mutation BodyCreate($isSkill: Boolean!, $name: String!, $description: String!, $body: String!) {
    skillCreate(name: $name, description: $description, body: $body) @include(if: $isSkill) { userErrors { code field message } }
    contextFileCreate(name: $name, description: $description, body: $body) @skip(if: $isSkill) { userErrors { code field message } }
  }
`);

export default function Bodies() {
  const kind = useKind();
  const paging = usePaging(kind.list);
  const live = useLive(Query, { isSkill: kind.isSkill, ...paging.variables });
  const found = kind.isSkill ? live.data?.skills : live.data?.contextFiles;
  const empty = (
    <Empty icon={kind.icon} title={`No ${kind.noun}s yet`}>
      {kind.use}
    </Empty>
  );
  return (
    <Page
      title={kind.title}
      description={kind.about}
      actions={useViewer().can("CREATE") && <NewBody />}
    >
      <Card flush>
        <Loaded live={live}>
          {() =>
            !found ? (
              <Loading />
            ) : (
              <PagedTable
                label={kind.title}
                paging={paging}
                of={found}
                empty={empty}
                columns={[
                  {
                    header: "Name",
                    cell: (row) => (
                      <>
                        <div className="row">
                          <Link
                            className="row-link"
                            to={kind.address(row.name) + (row.proposal ? "/improve" : "")}
                          >
                            {row.name}
                          </Link>
                          {row.proposal && <Status value="WAITING">A change waits</Status>}
                        </div>
                        <p className="muted small clamp">{row.description}</p>
                      </>
                    ),
                  },
                  {
                    header: "Used by",
                    wide: true,
                    cell: (row) => <AgentLinks agents={row.agents} />,
                  },
                  { header: "Version", end: true, cell: (row) => row.version },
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
    </Page>
  );
}

function NewBody() {
  const kind = useKind();
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const create = useAction(Create, { inline: true });
  const submit = async (values: Values) => {
    const name = values.text("name").trim();
    if (
      await create.run({
        isSkill: kind.isSkill,
        name,
        description: values.text("description"),
        body: values.text("body"),
      })
    )
      navigate(kind.address(name));
  };
  return (
    <>
      <Button variant="primary" icon={Plus} onClick={() => setOpen(true)}>
        New {kind.noun}
      </Button>
      {open && (
        <FormDialog
          title={`New ${kind.noun}`}
          size="wide"
          submit="Create"
          action={create}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          <Input name="name" label="Name" required />
          <Input name="description" label={kind.description} required={kind.isSkill} />
          <Textarea name="body" label="Text" mono rows={10} required />
        </FormDialog>
      )}
    </>
  );
}
