import { Bot } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";
import { graphql, useLive } from "@/api";
import { Spending } from "@/features/dashboard/Spending";
import { to } from "@/lib/addresses";
import { Card, Empty, Loaded, PagedTable, usePaging } from "@/ui";
import { BudgetUse } from "../dashboard/Spending";
import { CapButton } from "./Cap";

const Caps = graphql(`
  query Budgets($first: Int, $after: String) {
    budget { limitUsd spentUsd }
    spending { purpose usd }
    agents(first: $first, after: $after) {
      totalCount pageInfo { hasNextPage endCursor }
      nodes { id name budget { limitUsd spentUsd } assistantBudget { limitUsd spentUsd } }
    }
  }
`);

export default function Budgets() {
  const paging = usePaging();
  return (
    <Loaded live={useLive(Caps, paging.variables)}>
      {({ budget, spending, agents }) => (
        <>
          {budget && spending && (
            <Spending
              title="The whole organisation"
              spending={spending}
              budget={budget}
              actions={<CapButton budget={budget} />}
            />
          )}
          <Card title="Caps of each agent" flush>
            <PagedTable
              label="Caps"
              paging={paging}
              of={agents}
              empty={<Empty icon={Bot} title="No agents yet" />}
              columns={[
                {
                  header: "Agent",
                  cell: ({ name }) => (
                    <Link className="strong plain" to={to.agent(name, "budgets")}>
                      {name}
                    </Link>
                  ),
                },
                {
                  header: "Everything",
                  cell: (agent) => <Cap agent={agent} budget={agent.budget} />,
                },
                {
                  header: "Improvement",
                  wide: true,
                  cell: (agent) => <Cap improvement agent={agent} budget={agent.assistantBudget} />,
                },
              ]}
            />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function Cap(cap: ComponentProps<typeof CapButton>) {
  return (
    <div className="row nowrap">
      <div className="grow">
        <BudgetUse budget={cap.budget} />
      </div>
      <CapButton small {...cap} />
    </div>
  );
}
