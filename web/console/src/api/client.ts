import { createClient as createSocket } from "graphql-ws";
import { Client, type CombinedError, fetchExchange } from "urql";
import type { TypedDocumentString } from "@/gql/graphql";
import { signal } from "@/lib/signal";

export type Document<Data, Variables> = TypedDocumentString<Data, Variables>;

/** Why something did not work, in the shape of the API's `UserError`. */
export type Problem = { code: string; message: string; field?: readonly string[] | null };

export type Answer<Data> = { data?: Data; error?: Problem };

/** The sign-in's CSRF token: undefined until known, and null when signed out. */
export const csrfToken = signal<string | null | undefined>(undefined);

export const online = signal(true);

export const UNREACHABLE: Problem = {
  code: "UNREACHABLE",
  message: "The server cannot be reached. Check your connection and try again.",
};

const client = new Client({
  url: "/graphql",
  exchanges: [fetchExchange],
  preferGetMethod: false,
  fetchOptions: () => ({ headers: { "x-csrf-token": csrfToken.get() ?? "" } }),
});

export async function query<Data, Variables>(
  document: Document<Data, Variables>,
  variables: Variables,
): Promise<Answer<Data>> {
  return answer(await client.query(String(document), variables as object).toPromise());
}

export async function mutate<Data, Variables>(
  document: Document<Data, Variables>,
  variables: Variables,
): Promise<Answer<Data>> {
  return answer(await client.mutation(String(document), variables as object).toPromise());
}

function answer<Data>({ data, error }: { data?: Data; error?: CombinedError }): Answer<Data> {
  if (!error) return { data };
  // The sign-in has ended, or another tab has replaced it.
  if ([401, 403].includes(error.response?.status)) void checkSignIn();
  const first = error.graphQLErrors[0];
  const problem = first && { code: String(first.extensions.code), message: first.message };
  return { data: data ?? undefined, error: problem ?? UNREACHABLE };
}

/** Learns the present sign-in, and answers whether the server could be asked. */
export async function checkSignIn() {
  const session = await fetch("/auth/session")
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!session) return false;
  const known = csrfToken.get();
  // What this tab shows may belong to another person or organisation than the new sign-in.
  if (known && known !== session.csrfToken) location.reload();
  else csrfToken.set(session.csrfToken);
  return true;
}

const PING_MS = 15_000;
const ACCESS_ENDED = 4403;
let unanswered: number | undefined;

export const socket = createSocket({
  url: `${location.origin.replace("http", "ws")}/graphql`,
  keepAlive: PING_MS,
  retryAttempts: Number.POSITIVE_INFINITY,
  shouldRetry: () => true,
  retryWait: (tries) =>
    new Promise((resolve) =>
      setTimeout(resolve, Math.min(2 ** tries, 16) * (300 + Math.random() * 300)),
    ),
  on: {
    connected: () => online.set(true),
    ping: (received) => {
      if (!received) unanswered = window.setTimeout(() => socket.terminate(), PING_MS);
    },
    pong: () => clearTimeout(unanswered),
    closed: (event) => {
      const { code } = event as CloseEvent;
      clearTimeout(unanswered);
      if (code === ACCESS_ENDED) void checkSignIn();
      if (code !== 1000) online.set(false);
    },
  },
});
