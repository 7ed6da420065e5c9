import { useEffect, useState } from "react";
import type { Problem } from "@/api";
import { Button, Errors, Form, Input, LinkButton, Loading } from "@/ui";
import { Door, linkToken, NewPassword, post, useEntry } from "./Door";

type Invitation = { organisation: string; email: string; role: string };

export default function Invite() {
  const entry = useEntry("invite");
  const [answer, setAnswer] = useState<{ data?: Invitation; errors: Problem[] }>();
  useEffect(() => {
    void post<Invitation>("invitation", { token: linkToken() }).then(setAnswer);
  }, []);

  if (!answer)
    return (
      <Door title="Your invitation">
        <Loading />
      </Door>
    );
  if (!answer.data) {
    return (
      <Door title="This invitation cannot be used">
        <Errors errors={answer.errors} />
        <LinkButton to="/sign-in">Go to sign-in</LinkButton>
      </Door>
    );
  }
  const { organisation, email, role } = answer.data;
  return (
    <Door
      title={`Join ${organisation}`}
      description={`You are invited with the role ${role.toLowerCase()}.`}
    >
      <Form
        action={entry}
        onSubmit={({ text }) =>
          entry.run({ token: linkToken(), name: text("name"), password: text("password") })
        }
      >
        <Input label="Email" value={email} autoComplete="username" readOnly />
        <Input label="Your name" name="name" autoComplete="name" required autoFocus />
        <NewPassword hint="At least 12 characters. If this address already has an account here, give its password." />
        <Button type="submit" variant="primary" pending={entry.pending}>
          Join
        </Button>
      </Form>
    </Door>
  );
}
