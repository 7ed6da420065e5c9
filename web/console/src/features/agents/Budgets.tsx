import { graphql, useLive, useViewer } from "@/api";
import { BudgetUse, Spending } from "@/features/dashboard/Spending";
import { CapButton } from "@/features/settings/Cap";
import { money } from "@/lib/format";
import { Card, Loaded } from "@/ui";
import { lacks, useAgent } from "./agent";

const Spent = graphql(`
  query AgentBudgets($name: String!) {
    agent(name: $name) { budget { limitUsd spentUsd } assistantBudget { limitUsd spentUsd } spending { purpose usd } }
  }
`);

export default function Budgets() {
  const agent = useAgent();
  const blocked = useViewer().can("BUDGETS_MANAGE")
    ? undefined
    : "You need the right to manage budgets.";
  return (
    <Loaded live={useLive(Spent, { name: agent.name })}>
      {({ agent: found }) =>
        found && (
          <div className="halves">
            <Spending
              title="The whole agent"
              spending={found.spending}
              budget={found.budget}
              actions={<CapButton agent={agent} budget={found.budget} blocked={blocked} />}
            />
            <Card
              title="Improvement"
              description="What the improver, the reviewer and the writers spend."
              actions={
                <CapButton
                  improvement
                  agent={agent}
                  budget={found.assistantBudget}
                  blocked={lacks(agent, "EDIT")}
                />
              }
            >
              <p className="stat-value">{money(found.assistantBudget.spentUsd)}</p>
              <BudgetUse budget={found.assistantBudget} />
            </Card>
          </div>
        )
      }
    </Loaded>
  );
}
