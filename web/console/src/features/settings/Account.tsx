import { graphql, useAction, useViewer } from "@/api";
import { words } from "@/lib/format";
import { Button, Card, Facts, Form, Input, type Values } from "@/ui";
import { NewPassword } from "../auth/Door";

const ChangePassword = graphql(`
  mutation PasswordChange($current: String!, $password: String!) {
    passwordChange(current: $current, password: $password) { userErrors { code field message } }
  }
`);

export default function Account() {
  const { member, role } = useViewer();
  const change = useAction(ChangePassword, { done: "Password changed", inline: true });
  const submit = async ({ text }: Values, form: HTMLFormElement) => {
    if (await change.run({ current: text("current"), password: text("password") })) form.reset();
  };
  return (
    <div className="stack loose measure">
      <Card title="You">
        <Facts items={{ Name: member.name, Email: member.email, Role: words(role) }} />
      </Card>
      {member.email ? (
        <Card title="Password" description="Changing it signs you out everywhere else.">
          <Form action={change} onSubmit={submit}>
            <Input
              label="Current password"
              name="current"
              type="password"
              autoComplete="current-password"
              required
            />
            <NewPassword label="New password" />
            <div>
              <Button type="submit" variant="primary" pending={change.pending}>
                Change password
              </Button>
            </div>
          </Form>
        </Card>
      ) : (
        <Card title="Password">
          <p>
            You came in by a one-time link, and have no password yet. To set one, run{" "}
            <code>redraft account setup EMAIL</code> on the server.
          </p>
        </Card>
      )}
    </div>
  );
}
