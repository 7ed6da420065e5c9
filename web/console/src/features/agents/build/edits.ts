import type { SpecInput } from "@/gql/graphql";
import { signal } from "@/lib/signal";

export type Part = keyof SpecInput;

/** A part of the spec as it was typed, and as the draft had it when the typing began. */
type Edits = Partial<Record<Part, { value: unknown; base: unknown }>>;

export type Editor = {
  spec: SpecInput;
  set: <P extends Part>(part: P, value: SpecInput[P]) => void;
};

const STORED = "draft-edits";

// Kept for the life of the tab, so that neither another page nor a reload loses typing.
const byAgent = signal<Record<string, Edits>>(JSON.parse(sessionStorage.getItem(STORED) ?? "{}"));

function change(agent: string, apply: (edits: Edits) => void) {
  const edits = { ...byAgent.get()[agent] };
  apply(edits);
  byAgent.set({ ...byAgent.get(), [agent]: edits });
  sessionStorage.setItem(STORED, JSON.stringify(byAgent.get()));
}

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

export const useHasEdits = (agent: string) =>
  Object.keys(byAgent.useValue()[agent] ?? {}).length > 0;

/** The saved draft with unsaved edits on top. Only a part that both have changed is a conflict. */
export function useEdits(agent: string, saved: SpecInput) {
  const edits = byAgent.useValue()[agent] ?? {};
  const parts = Object.keys(edits) as Part[];
  const changes: SpecInput = Object.fromEntries(parts.map((part) => [part, edits[part]?.value]));
  const set: Editor["set"] = (part, value) =>
    change(agent, (all) => {
      if (same(value, saved[part])) delete all[part];
      else all[part] = { value, base: all[part] ? all[part].base : saved[part] };
    });
  return {
    spec: { ...saved, ...changes },
    set,
    parts,
    changes,
    conflicts: parts.filter(
      (part) => !same(edits[part]?.base, saved[part]) && !same(changes[part], saved[part]),
    ),
    keepMine: (part: Part) =>
      change(agent, (all) => {
        all[part] = { value: changes[part], base: saved[part] };
      }),
    discard: (...dropped: Part[]) =>
      change(agent, (all) => {
        for (const part of dropped) delete all[part];
      }),
    /** After a save: what was typed meanwhile stays, based on what was sent. */
    settle: () =>
      change(agent, (all) => {
        for (const part of parts) {
          const edit = all[part];
          if (!edit || same(edit.value, changes[part])) delete all[part];
          else all[part] = { value: edit.value, base: changes[part] };
        }
      }),
  };
}
