import { money, percent, words } from "@/lib/format";
import { Card, type Colour, LinkButton, Progress, SplitBar } from "@/ui";

type Spent = { purpose: string; usd: string }[];
export type Budget = { limitUsd: string | null; spentUsd: string };

const COLOURS: Record<string, Colour> = { PRODUCTION: "one", EVALS: "two", IMPROVEMENT: "three" };

export const totalOf = (spending: Spent) =>
  spending.reduce((sum, each) => sum + Number(each.usd), 0);

export function Spending({ spending, budget }: { spending: Spent; budget?: Budget | null }) {
  return (
    <Card
      title="Spending"
      description="This month, by purpose"
      actions={
        <LinkButton small to="/settings/budgets">
          Budgets
        </LinkButton>
      }
    >
      <p className="stat-value">{money(totalOf(spending))}</p>
      <SpendingSplit spending={spending} />
      {budget && <BudgetUse budget={budget} />}
      {budget && <Uncapped spending={spending} budget={budget} />}
    </Card>
  );
}

export function SpendingSplit({ spending }: { spending: Spent }) {
  const parts = spending.map(({ purpose, usd }) => ({
    label: words(purpose),
    value: Number(usd),
    colour: COLOURS[purpose] ?? "neutral",
  }));
  return <SplitBar parts={parts} format={money} />;
}

/** Explains why less counts against the cap than was spent. */
export function Uncapped({ spending, budget }: { spending: Spent; budget: Budget }) {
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
  if (limitUsd === null) return <p className="muted small">{money(spentUsd)}, with no cap</p>;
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
