import type { ReactNode } from "react";
import { money, percent, words } from "@/lib/format";
import { Card, type Colour, Progress, SplitBar } from "@/ui";

type Spent = { purpose: string; usd: string }[];
export type Budget = { limitUsd: string | null; spentUsd: string };

const COLOURS: Record<string, Colour> = { PRODUCTION: "one", EVALS: "two", IMPROVEMENT: "three" };

export const totalOf = (spending: Spent) =>
  spending.reduce((sum, each) => sum + Number(each.usd), 0);

type Props = { title: string; spending: Spent; budget?: Budget | null; actions: ReactNode };

export function Spending({ title, spending, budget, actions }: Props) {
  const parts = Object.entries(COLOURS).map(([purpose, colour]) => ({
    label: words(purpose),
    value: totalOf(spending.filter((each) => each.purpose === purpose)),
    colour,
  }));
  return (
    <Card title={title} description="Spent this month, in UTC" actions={actions}>
      <p className="stat-value">{money(totalOf(spending))}</p>
      <SplitBar parts={parts} format={money} />
      {budget?.limitUsd === null && <p className="muted small">No monthly cap is set.</p>}
      {budget?.limitUsd && (
        <>
          <BudgetUse budget={budget} />
          <Uncapped spending={spending} budget={budget} />
        </>
      )}
    </Card>
  );
}

/** Explains why less counts against the cap than was spent. */
function Uncapped({ spending, budget }: { spending: Spent; budget: Budget }) {
  const reported = totalOf(spending) - Number(budget.spentUsd);
  return (
    reported >= 0.0001 && (
      <p className="muted small">
        Your apps reported the other {money(reported)}, which counts against no cap.
      </p>
    )
  );
}

const NEARLY = 0.8;

export function BudgetUse({ budget: { limitUsd, spentUsd } }: { budget: Budget }) {
  if (limitUsd === null) return <p className="muted small">{money(spentUsd)} spent, with no cap</p>;
  const used = Number(limitUsd) ? Number(spentUsd) / Number(limitUsd) : 1;
  return (
    <div className="stack tight">
      <p className="row between muted small">
        <span>
          {money(spentUsd)} of the {money(limitUsd)} cap
        </span>
        <span>{percent(used)}</span>
      </p>
      <Progress
        label="Share of the cap that is spent"
        value={used}
        colour={used >= 1 ? "bad" : used >= NEARLY ? "warn" : "neutral"}
      />
    </div>
  );
}
