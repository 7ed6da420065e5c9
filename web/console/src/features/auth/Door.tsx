import { type ReactNode, useState } from "react";
import type { Problem } from "@/api";
import { UNREACHABLE } from "@/api/client";
import logo from "@/app/logo.svg";
import { Card, Input } from "@/ui";

/** The frame of the pages that need no sign-in. */
export function Door({
  title,
  description,
  children,
}: {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}) {
  return (
    <main className="door">
      <title>{`${title} · Redraft`}</title>
      <p className="brand">
        <img src={logo} alt="" /> Redraft
      </p>
      <Card>
        <div>
          <h1>{title}</h1>
          {description && <p className="muted">{description}</p>}
        </div>
        {children}
      </Card>
    </main>
  );
}

export function NewPassword({ label = "Password", hint = "At least 12 characters." }) {
  return (
    <Input
      label={label}
      hint={hint}
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={12}
      required
    />
  );
}

export const linkToken = () => new URLSearchParams(location.hash.slice(1)).get("token") ?? "";

export async function post<Data>(
  endpoint: string,
  body: object,
): Promise<{ data?: Data; errors: Problem[] }> {
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`/auth/${endpoint}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    const data = await response.json();
    if (response.ok) return { data, errors: [] };
    return { errors: [{ ...data.error, field: [data.error.field ?? []].flat() }] };
  } catch {
    return { errors: [UNREACHABLE] };
  }
}

/** Signs in at one of the `/auth` endpoints, and then loads the page that was asked for. */
export function useEntry(endpoint: string) {
  const [state, setState] = useState({ pending: false, errors: [] as Problem[] });
  async function run(body: object) {
    setState({ pending: true, errors: [] });
    const { data, errors } = await post<{ next: string | null }>(endpoint, body);
    if (data)
      location.replace(ownAddress(new URLSearchParams(location.search).get("next") ?? data.next));
    else setState({ pending: false, errors });
  }
  return { ...state, run };
}

/** Anyone can write `next` into a link, so it never leads to another site. */
function ownAddress(next: string | null) {
  return next?.startsWith("/") ? location.origin + next : "/";
}
