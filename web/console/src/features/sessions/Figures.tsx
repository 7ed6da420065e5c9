import type { ReactNode } from "react";
import { count, money, percent } from "@/lib/format";
import { Stat, Stats } from "@/ui";
import type { Attempt } from "./session";

/** The mean cost of an answer with the changes, and in words how that moved. */
export function answerCost({ test }: Attempt) {
  const [before, after] = (test?.sides ?? []).map((side) => side.costPerAnswerUsd);
  const change = Number(before) ? Number(after) / Number(before) - 1 : 0;
  const moved =
    Math.abs(change) >= 0.005 &&
    `${percent(Math.abs(change))} ${change > 0 ? "more" : "less"} than before`;
  return { usd: money(after), moved };
}

export function CostPerAnswer({ attempt }: { attempt: Attempt }) {
  const { usd, moved } = answerCost(attempt);
  return (
    <Stat
      label="Cost per answer"
      value={usd}
      hint={moved || `Before: ${money(attempt.test?.sides[0]?.costPerAnswerUsd)}`}
    />
  );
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
