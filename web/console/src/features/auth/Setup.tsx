import { Button, Form, Input, type Values } from "@/ui";
import { Door, linkToken, NewPassword, useEntry } from "./Door";

export default function Setup() {
  const entry = useEntry("setup");
  const submit = ({ text, optional }: Values) =>
    entry.run({
      token: linkToken(),
      name: text("name"),
      email: text("email"),
      password: text("password"),
      organisation: optional("organisation") ?? undefined,
    });
  return (
    <Door
      title="Set up Redraft"
      description="Create the first account. It will own the organisation."
    >
      <Form action={entry} onSubmit={submit}>
        <Input label="Your name" name="name" autoComplete="name" required autoFocus />
        <Input label="Email" name="email" type="email" autoComplete="username" required />
        <NewPassword />
        <Input label="Organisation" name="organisation" hint="Optional. You can rename it later." />
        <Button type="submit" variant="primary" pending={entry.pending}>
          Create account
        </Button>
      </Form>
    </Door>
  );
}
