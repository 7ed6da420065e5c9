import { Plus } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useViewer } from "@/api";
import { Button, Card, Form, FormDialog, Input } from "@/ui";

const Rename = graphql(`
  mutation OrganisationRename($name: String!) { organisationRename(name: $name) { userErrors { code field message } } }
`);

const Create = graphql(`
  mutation OrganisationCreate($name: String!) { organisationCreate(name: $name) { userErrors { code field message } } }
`);

const Leave = graphql(`
  mutation OrganisationLeave($id: ID!) { memberRemove(id: $id) { userErrors { code field message } } }
`);

export default function Organisation() {
  const { organisation, member, role, can } = useViewer();
  const [dialog, setDialog] = useState<"create" | "leave">();
  const rename = useAction(Rename, { done: "Organisation renamed", inline: true });
  const create = useAction(Create, {
    done: "Created. Switch to it in the account menu.",
    inline: true,
  });
  const leave = useAction(Leave, { inline: true });
  const close = () => setDialog(undefined);
  return (
    <div className="stack loose measure">
      <Card title="Organisation">
        <Form action={rename} onSubmit={({ text }) => rename.run({ name: text("name") })}>
          <Input
            key={organisation.name}
            label="Name"
            name="name"
            defaultValue={organisation.name}
            readOnly={!can("MEMBERS_MANAGE")}
            required
          />
          {can("MEMBERS_MANAGE") && (
            <div>
              <Button type="submit" variant="primary" pending={rename.pending}>
                Rename
              </Button>
            </div>
          )}
        </Form>
      </Card>
      {role === "OWNER" && (
        <Card
          title="Another organisation"
          description="It has its own members, agents, models and budgets."
          actions={
            <Button icon={Plus} onClick={() => setDialog("create")}>
              New organisation
            </Button>
          }
        />
      )}
      <Card
        title="Leave this organisation"
        description="Your keys and what was shared with you end."
        actions={<Button onClick={() => setDialog("leave")}>Leave</Button>}
      />
      {dialog === "create" && (
        <FormDialog
          title="New organisation"
          submit="Create"
          action={create}
          onClose={close}
          onSubmit={({ text }) => create.run({ name: text("name") })}
        >
          <Input label="Name" name="name" required />
        </FormDialog>
      )}
      {dialog === "leave" && (
        <FormDialog
          title={`Leave ${organisation.name}?`}
          description="Only a new invitation lets you back in."
          submit="Leave"
          danger
          action={leave}
          onClose={close}
          onSubmit={() => leave.run({ id: member.id })}
        />
      )}
    </div>
  );
}
