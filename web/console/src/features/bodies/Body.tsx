import { Outlet, useOutletContext, useParams } from "react-router";
import { graphql, useLive } from "@/api";
import type { BodyPageFragment } from "@/gql/graphql";
import { Badge, Loaded, Menu, NotFound, Page, ShareButton, useDeleting } from "@/ui";
import { useKind } from "./kinds";

graphql(`
  fragment BodyPage on VersionedText {
    id name description body version visibility permissions
    agents { id name }
    proposal { id }
  }
`);

const Query = graphql(`
  query BodyByName($isSkill: Boolean!, $name: String!) {
    skill(name: $name) @include(if: $isSkill) { ...BodyPage }
    contextFile(name: $name) @skip(if: $isSkill) { ...BodyPage }
  }
`);

const Delete = graphql(`
  mutation BodyDelete($isSkill: Boolean!, $id: ID!) {
    skillDelete(id: $id) @include(if: $isSkill) { userErrors { code field message } }
    contextFileDelete(id: $id) @skip(if: $isSkill) { userErrors { code field message } }
  }
`);

/** For the pages of a skill's or a context file's tabs. */
export function useBody() {
  const file = useOutletContext<BodyPageFragment>();
  return { ...file, mayEdit: file.permissions.includes("EDIT") };
}

export default function Body() {
  const kind = useKind();
  const { name = "" } = useParams();
  const live = useLive(Query, { isSkill: kind.isSkill, name });
  const file = live.data?.skill ?? live.data?.contextFile;
  const address = kind.address(name);
  return (
    <Loaded live={live}>
      {() =>
        !file ? (
          <NotFound what={kind.noun} />
        ) : (
          <Page
            title={name}
            description={file.description}
            crumbs={[{ to: kind.list, label: kind.title }]}
            badges={<Badge>Version {file.version}</Badge>}
            actions={
              <>
                <ShareButton resource={file} />
                {file.permissions.includes("EDIT") && <Deleting file={file} />}
              </>
            }
            tabs={[
              { to: address, label: "Text", end: true },
              { to: `${address}/improve`, label: "Improve", count: file.proposal ? 1 : 0 },
              { to: `${address}/versions`, label: "Versions" },
            ]}
          >
            <Outlet key={file.id} context={file} />
          </Page>
        )
      }
    </Loaded>
  );
}

function Deleting({ file: { id, name } }: { file: BodyPageFragment }) {
  const { isSkill, list } = useKind();
  const { item, dialog } = useDeleting({
    name,
    consequence: "Its versions go with it. No agent may still use it.",
    mutation: Delete,
    variables: { isSkill, id },
    leave: list,
  });
  return (
    <>
      <Menu>{item}</Menu>
      {dialog}
    </>
  );
}
