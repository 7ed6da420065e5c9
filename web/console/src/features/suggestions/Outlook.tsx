import type { ReactNode } from "react";
import { graphql, type Live } from "@/api";
import type { EvalScopeFragment } from "@/gql/graphql";
import { count, points } from "@/lib/format";
import { Facts, Loading, Notice } from "@/ui";

graphql(`
  fragment EvalScope on EvalEstimate {
    likelyUsd atMostUsd priced cases leftOut sides reused smallestGain
  }
`);

/** What an estimate says, or why the work that it prices would be refused. */
export function Outlook({ live, children }: { live: Live<unknown>; children?: ReactNode }) {
  if (live.error) return <Notice tone="warn">{live.error.message}</Notice>;
  return live.loading && !children ? <Loading /> : children;
}

export function EvalScope({ estimate }: { estimate: EvalScopeFragment }) {
  const { sides, cases, leftOut, reused, smallestGain } = estimate;
  return (
    <Facts
      items={{
        Asks: sides.join(" vs "),
        Questions: count(cases),
        "Left out": leftOut > 0 && count(leftOut),
        "Answers reused": reused > 0 && count(reused),
        "Smallest provable gain": sides.length > 1 && smallestGain != null && points(smallestGain),
      }}
    />
  );
}
