import { useState } from "react";
import { toast } from "@/ui/Toasts";
import { reloadViews } from "./changes";
import { type Document, mutate, type Problem } from "./client";

type Payload = { userErrors: readonly Problem[] };
type PayloadOf<Data> = Data[Exclude<keyof Data, "__typename">];

export type ActionState = { pending: boolean; errors: readonly Problem[]; reset: () => void };

export type Action<Data, Variables> = ActionState & {
  /** Resolves to the payload once the open views show the change, or to undefined if refused. */
  run: (variables: Variables) => Promise<PayloadOf<Data> | undefined>;
};

type Options = {
  /** A toast for success. */
  done?: string;
  /** The caller shows `errors`, as a `Form` does. Otherwise each is a toast. */
  inline?: boolean;
  /** Resolve without waiting for the open views, as when leaving a page whose object is gone. */
  leaving?: boolean;
};

/** A mutation of one field, which must select `userErrors { code field message }`. */
export function useAction<Data, Variables>(
  document: Document<Data, Variables>,
  { done, inline = false, leaving = false }: Options = {},
): Action<Data, Variables> {
  const [pending, setPending] = useState(false);
  const [errors, setErrors] = useState<readonly Problem[]>([]);

  async function run(variables: Variables) {
    setPending(true);
    const { data, error } = await mutate(document, variables);
    const payload = Object.values(data ?? {}).find((each) => typeof each === "object");
    const refused = (payload as Payload | undefined)?.userErrors ?? (error ? [error] : []);
    // A refusal often means that the page is behind, so it loads again in either case.
    const reloaded = reloadViews();
    if (!leaving) await reloaded;
    setErrors(refused);
    setPending(false);
    if (!inline) for (const each of refused) toast(each.message, "bad");
    if (refused.length) return undefined;
    if (done) toast(done);
    return payload as PayloadOf<Data>;
  }

  return { run, pending, errors, reset: () => setErrors([]) };
}
