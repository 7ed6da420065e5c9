import { graphql } from "@/gql";
import type { ChangesSubscription } from "@/gql/graphql";
import { query, socket } from "./client";

export type Change = ChangesSubscription["organisationChanged"];

/** Told of each change, or with none when anything may have changed. */
type Listener = (change?: Change) => unknown;

const Changes = graphql(`
  subscription Changes($after: String) {
    organisationChanged(after: $after) { cursor kind topic subjectId }
  }
`);

const Cursor = graphql(`query Cursor { cursor }`);

const RESTART_MS = 2000;
const listeners = new Set<Listener>();

export function onChange(listener: Listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** Loads every open view again, and resolves when they show the result. */
export async function reloadViews() {
  await Promise.all([...listeners].map((listener) => listener()));
}

/**
 * Follows the organisation's log from a cursor older than any view's data, for the life of the tab.
 * The socket sends `variables` again when it reconnects, so nothing in between is missed.
 */
export function followChanges(after: string) {
  const variables = { after };
  socket.subscribe<ChangesSubscription>(
    { query: String(Changes), variables },
    {
      next: ({ data }) => {
        if (!data) return;
        variables.after = data.organisationChanged.cursor;
        // A change of rights can alter any view, whatever else that view is about.
        if (data.organisationChanged.kind === "access.changed") void reloadViews();
        else for (const listener of listeners) listener(data.organisationChanged);
      },
      error: restartSoon,
      complete: restartSoon,
    },
  );
}

/** After RELOAD_REQUIRED or any other end, takes a new cursor and then loads everything again. */
function restartSoon() {
  setTimeout(async () => {
    const { data } = await query(Cursor, {});
    if (!data) return restartSoon();
    followChanges(data.cursor);
    void reloadViews();
  }, RESTART_MS);
}

// A view whose request failed with the connection has no event coming to wake it.
socket.on("connected", (_socket, _payload, wasRetry) => {
  if (wasRetry) void reloadViews();
});

/** A `when` for views that the progress of running work does not alter, such as estimates. */
export const unlessProgress = ({ kind }: Change) => !kind.includes("progress");
