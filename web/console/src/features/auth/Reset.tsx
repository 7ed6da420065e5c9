import { Button, Form } from "@/ui";
import { Door, linkToken, NewPassword, useEntry } from "./Door";

export default function Reset() {
  const entry = useEntry("reset");
  return (
    <Door title="Choose a new password" description="This signs you out everywhere else.">
      <Form
        action={entry}
        onSubmit={({ text }) => entry.run({ token: linkToken(), password: text("password") })}
      >
        <NewPassword label="New password" />
        <Button type="submit" variant="primary" pending={entry.pending}>
          Save and sign in
        </Button>
      </Form>
    </Door>
  );
}
