import { Pencil, UserMinus } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive, useViewer } from "@/api";
import type { MembersRowFragment as Member, Role } from "@/gql/graphql";
import { day, words } from "@/lib/format";
import {
  Avatar,
  Badge,
  Card,
  FormDialog,
  Loaded,
  Menu,
  MenuItem,
  PagedTable,
  usePaging,
} from "@/ui";
import { Invitations, InviteButton } from "./Invitations";
import { KnowledgeAdminField, RoleField } from "./roles";

graphql(`fragment MembersRow on Member { id name email role knowledgeAdmin isProgram createdAt }`);

const List = graphql(`
  query Members($first: Int, $after: String) {
    members(first: $first, after: $after) { totalCount pageInfo { hasNextPage endCursor } nodes { ...MembersRow } }
  }
`);

const Update = graphql(`
  mutation MemberUpdate($id: ID!, $role: Role!, $knowledgeAdmin: Boolean!) {
    memberUpdate(id: $id, role: $role, knowledgeAdmin: $knowledgeAdmin) { userErrors { code field message } }
  }
`);

const Remove = graphql(`
  mutation MemberRemove($id: ID!) { memberRemove(id: $id) { userErrors { code field message } } }
`);

export default function Members() {
  const { can, role } = useViewer();
  const paging = usePaging();
  const live = useLive(List, paging.variables);
  const manages = can("MEMBERS_MANAGE");
  return (
    <>
      <Card
        title="Members"
        description="People, and programs with a role of their own."
        actions={manages && <InviteButton />}
        flush
      >
        <Loaded live={live}>
          {({ members }) => (
            <PagedTable
              label="Members"
              paging={paging}
              of={members}
              columns={[
                { header: "Name", cell: (member) => <Person member={member} /> },
                {
                  header: "Role",
                  cell: (member) => (
                    <div className="row">
                      {words(member.role)} {member.knowledgeAdmin && <Badge>Knowledge admin</Badge>}
                    </div>
                  ),
                },
                { header: "Joined", wide: true, cell: (member) => day(member.createdAt) },
                manages && {
                  header: "",
                  cell: (member) =>
                    (role === "OWNER" || member.role !== "OWNER") && <Actions member={member} />,
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {manages && <Invitations />}
    </>
  );
}

function Person({ member }: { member: Member }) {
  return (
    <div className="row nowrap">
      <Avatar name={member.name} />
      <div>
        <p className="strong">{member.name}</p>
        <p className="muted small prewrap">{member.isProgram ? "Program" : member.email}</p>
      </div>
    </div>
  );
}

function Actions({ member: { id, name, role, knowledgeAdmin } }: { member: Member }) {
  const [dialog, setDialog] = useState<"role" | "remove">();
  const update = useAction(Update, { done: "Role changed", inline: true });
  const remove = useAction(Remove, { done: `Removed ${name}`, inline: true });
  const close = () => setDialog(undefined);
  return (
    <>
      <Menu label={`Actions for ${name}`}>
        <MenuItem icon={Pencil} onSelect={() => setDialog("role")}>
          Change role
        </MenuItem>
        <MenuItem icon={UserMinus} danger onSelect={() => setDialog("remove")}>
          Remove
        </MenuItem>
      </Menu>
      {dialog === "role" && (
        <FormDialog
          title={`Role of ${name}`}
          submit="Save"
          action={update}
          onClose={close}
          onSubmit={({ text, checked }) =>
            update.run({
              id,
              role: text("role") as Role,
              knowledgeAdmin: checked("knowledgeAdmin"),
            })
          }
        >
          <RoleField initial={role} />
          <KnowledgeAdminField initial={knowledgeAdmin} />
        </FormDialog>
      )}
      {dialog === "remove" && (
        <FormDialog
          title={`Remove ${name}?`}
          description="Their keys, sign-ins and grants end at once."
          submit="Remove"
          danger
          action={remove}
          onClose={close}
          onSubmit={() => remove.run({ id })}
        />
      )}
    </>
  );
}
