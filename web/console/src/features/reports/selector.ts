import { useSearchParams } from "react-router";
import type { EvalType } from "@/gql/graphql";

export type Selector = { type: EvalType; scope: string | null; genre: string | null };

/** The address's `type`, `scope` and `genre`. */
export function useSelector() {
  const [params, setParams] = useSearchParams();
  const selector: Selector = {
    type: params.get("type")?.toLowerCase() === "answer" ? "ANSWER" : "RETRIEVAL",
    scope: params.get("scope") || null,
    genre: params.get("genre") || null,
  };
  // The reports that were chosen belong to the earlier selection, and go with it.
  const select = (next: Selector) => {
    const parts = Object.entries({ ...next, type: next.type.toLowerCase() });
    setParams(
      parts.filter((part): part is [string, string] => !!part[1]),
      { preventScrollReset: true },
    );
  };
  return [selector, select] as const;
}

export function nameOf({
  type,
  scope,
  genre,
}: {
  type: EvalType;
  scope?: string | null;
  genre?: string | null;
}) {
  const target = scope ?? (type === "ANSWER" ? "All agents" : "All knowledge bases");
  return genre ? `${target} · ${genre}` : target;
}
