import type { ReactNode } from "react";
import { graphql, useLive } from "@/api";
import { count, money, percent } from "@/lib/format";
import { Stat, Stats } from "@/ui";
import type { Attempt } from "./session";

const AnswerCosts = graphql(`
  query AnswerCosts($id: ID!) {
    node(id: $id) { __typename ... on EvalRun { results(first: 200) { nodes { tries { side number run { costUsd } } } } } }
  }
`);

/** The mean of first answers. A side's own cost would include grading and asking again. */
export function CostPerAnswer({ evalRun }: { evalRun: string }) {
  const node = useLive(AnswerCosts, { id: evalRun }, { when: (change) => change.topic === evalRun })
    .data?.node;
  const tries =
    node?.__typename === "EvalRun" ? node.results.nodes.flatMap((each) => each.tries) : [];
  const [before = 0, after = 0] = [0, 1].map((side) => {
    const costs = tries.flatMap((each) =>
      each.side === side && !each.number && each.run ? [Number(each.run.costUsd)] : [],
    );
    return costs.reduce((sum, cost) => sum + cost / costs.length, 0);
  });
  const change = after / before - 1;
  const moved = `${percent(Math.abs(change))} ${change > 0 ? "more" : "less"} than before`;
  const hint = before > 0 && (Math.abs(change) < 0.005 ? "The same as before" : moved);
  return <Stat label="Cost per answer" value={money(tries.length ? after : null)} hint={hint} />;
}

/** Only changes that asking again confirmed are counted. */
export function Figures({ attempt, children }: { attempt: Attempt; children?: ReactNode }) {
  const result = attempt.test?.comparison;
  if (!result) return null;
  const { confirmedFixes, confirmedRegressions } = result;
  const hint = (confirmed: number, unconfirmed: number) => {
    if (unconfirmed) return `${count(unconfirmed)} more not confirmed`;
    return confirmed ? "Confirmed by asking again" : "And none unconfirmed";
  };
  return (
    <Stats>
      <Stat
        label="Newly fixed"
        value={
          <span className={confirmedFixes ? "text-good" : undefined}>{count(confirmedFixes)}</span>
        }
        hint={hint(confirmedFixes, result.unconfirmedFixes)}
      />
      <Stat
        label="Newly broken"
        value={
          <span className={confirmedRegressions ? "text-bad" : undefined}>
            {count(confirmedRegressions)}
          </span>
        }
        hint={hint(confirmedRegressions, result.unconfirmedRegressions)}
      />
      <Stat
        label="Questions tested"
        value={count(result.cases)}
        hint="Held out from the improver"
      />
      {children}
    </Stats>
  );
}
