import { Mail, UserPlus } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import type { MailState, Role } from "@/gql/graphql";
import { words } from "@/lib/format";
import {
  Badge,
  Button,
  Card,
  FormDialog,
  Input,
  Loaded,
  PagedTable,
  Time,
  usePaging,
  type Values,
} from "@/ui";
import { KnowledgeAdminField, RoleField } from "./roles";
import { Secret } from "./Secret";

const List = graphql(`
  query Invitations($first: Int, $after: String) {
    invitations(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { id email role mail expiresAt invitedBy { name } }
    }
  }
`);

const Create = graphql(`
  mutation InvitationCreate($email: String!, $role: Role!, $knowledgeAdmin: Boolean!) {
    invitationCreate(email: $email, role: $role, knowledgeAdmin: $knowledgeAdmin) { link userErrors { code field message } }
  }
`);

const Revoke = graphql(`
  mutation InvitationRevoke($id: ID!) { invitationRevoke(id: $id) { userErrors { code field message } } }
`);

const MAIL: Record<MailState, string> = {
  WAITING: "Mail queued",
  SENDING: "Mail on its way",
  SENT: "Mailed",
  NOT_SENT: "Not mailed",
};

export function InviteButton() {
  const [open, setOpen] = useState(false);
  const [link, setLink] = useState<string>();
  const create = useAction(Create, { inline: true });
  async function invite({ text, checked }: Values) {
    const made = await create.run({
      email: text("email"),
      role: text("role") as Role,
      knowledgeAdmin: checked("knowledgeAdmin"),
    });
    // A server that knows no public address of its own answers only a path.
    if (made?.link) setLink(new URL(made.link, location.origin).href);
    return made;
  }
  return (
    <>
      <Button variant="primary" icon={UserPlus} onClick={() => setOpen(true)}>
        Invite
      </Button>
      {open && (
        <FormDialog
          title="Invite someone"
          submit="Create link"
          action={create}
          onClose={() => setOpen(false)}
          onSubmit={invite}
        >
          <Input label="Email" name="email" type="email" required />
          <RoleField />
          <KnowledgeAdminField />
        </FormDialog>
      )}
      {link && (
        <Secret
          title="Pass this link on"
          description="It works once, for 7 days, and is not shown again."
          secret={link}
          onClose={() => setLink(undefined)}
        />
      )}
    </>
  );
}

export function Invitations() {
  const paging = usePaging();
  const live = useLive(List, paging.variables);
  const invitations = live.data?.invitations;
  const revoke = useAction(Revoke, { done: "Invitation revoked" });
  if (!invitations?.totalCount) return <Loaded live={live} />;
  return (
    <Card title="Open invitations" flush>
      <PagedTable
        label="Invitations"
        paging={paging}
        of={invitations}
        columns={[
          {
            header: "Email",
            cell: (row) => (
              <>
                <p className="prewrap">{row.email}</p>
                {row.mail && (
                  <Badge tone={row.mail === "NOT_SENT" ? "warn" : "neutral"} icon={Mail}>
                    {MAIL[row.mail]}
                  </Badge>
                )}
              </>
            ),
          },
          { header: "Role", cell: (row) => words(row.role) },
          { header: "Invited by", wide: true, cell: (row) => row.invitedBy.name },
          { header: "Expires", wide: true, cell: (row) => <Time at={row.expiresAt} /> },
          {
            header: "",
            cell: ({ id }) => (
              <Button small onClick={() => revoke.run({ id })}>
                Revoke
              </Button>
            ),
          },
        ]}
      />
    </Card>
  );
}
