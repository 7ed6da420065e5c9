import { useEffect, useRef } from "react";
import { useLocation } from "react-router";
import { Button, Disclosure, Errors, Form, Input, Loading } from "@/ui";
import { Door, linkToken, useEntry } from "./Door";

export default function SignIn() {
  const password = useEntry("sign-in");
  const link = useEntry("link");
  const tried = useRef("");
  const { hash } = useLocation();
  useEffect(() => {
    if (tried.current === hash || !linkToken()) return;
    tried.current = hash;
    void link.run({ token: linkToken() });
  });

  if (link.pending)
    return (
      <Door title="Signing you in">
        <Loading />
      </Door>
    );
  return (
    <Door title="Sign in">
      {!password.errors.length && <Errors errors={link.errors} />}
      <Form
        action={password}
        onSubmit={(values) =>
          password.run({ email: values.text("email"), password: values.text("password") })
        }
      >
        <Input label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        <Input
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
        <Button type="submit" variant="primary" pending={password.pending}>
          Sign in
        </Button>
      </Form>
      <Disclosure summary="Cannot sign in?">
        <p className="muted">
          Whoever runs this server can make you a link with{" "}
          <code>redraft account reset-password EMAIL --link</code>.
        </p>
        <p className="muted">
          On a new server, open the set-up link that <code>redraft serve</code> printed.
        </p>
      </Disclosure>
    </Door>
  );
}
