import { Bot, Pencil } from "lucide-react";
import { useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import { money } from "@/lib/format";
import {
  Button,
  Card,
  Empty,
  FormDialog,
  IconButton,
  Input,
  Loaded,
  Pager,
  usePaging,
  type Values,
} from "@/ui";
import { type Budget, BudgetUse, SpendingSplit, totalOf, Uncapped } from "../dashboard/Spending";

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

const SetCap = graphql(`
  mutation BudgetSet($agent: ID, $usd: Decimal) { budgetSet(agent: $agent, usd: $usd) { userErrors { code field message } } }
`);

const SetHelperCap = graphql(`
  mutation HelperBudgetSet($agent: ID!, $usd: Decimal!) { assistantBudgetSet(agent: $agent, usd: $usd) { userErrors { code field message } } }
`);

type Capped = { name: string; budget: Budget; id?: string; helpers?: boolean };

export default function Budgets() {
  const paging = usePaging();
  const live = useLive(Caps, paging.variables);
  const [editing, setEditing] = useState<Capped>();
  const cap = (label: string, capped: Capped) => (
    <div className="row nowrap top">
      <div className="grow">
        <p className="small">{label}</p>
        <BudgetUse budget={capped.budget} />
      </div>
      <IconButton
        icon={Pencil}
        label={`Change the cap of ${capped.name}`}
        onClick={() => setEditing(capped)}
      />
    </div>
  );
  return (
    <Loaded live={live}>
      {({ budget, spending, agents }) => (
        <>
          {budget && spending && (
            <Card
              title="This month"
              description="A calendar month, in UTC."
              actions={
                <Button
                  icon={Pencil}
                  onClick={() => setEditing({ name: "the organisation", budget })}
                >
                  Set cap
                </Button>
              }
            >
              <p className="stat-value">{money(totalOf(spending))}</p>
              <SpendingSplit spending={spending} />
              <BudgetUse budget={budget} />
              <Uncapped spending={spending} budget={budget} />
            </Card>
          )}
          <Card title="Caps of each agent" flush>
            {!agents.totalCount && <Empty icon={Bot} title="No agents yet" />}
            <ul className="list">
              {agents.nodes.map(({ id, name, budget, assistantBudget }) => (
                <li key={id} className="columns tight">
                  <p className="strong">{name}</p>
                  {cap("Everything", { id, name, budget })}
                  {cap("Helpers", {
                    id,
                    name: `helpers on ${name}`,
                    budget: assistantBudget,
                    helpers: true,
                  })}
                </li>
              ))}
            </ul>
            <Pager paging={paging} of={agents} />
          </Card>
          {editing && <Editor capped={editing} onClose={() => setEditing(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

function Editor({
  capped: { id, name, budget, helpers },
  onClose,
}: {
  capped: Capped;
  onClose: () => void;
}) {
  const cap = useAction(SetCap, { done: "Cap saved", inline: true });
  const helperCap = useAction(SetHelperCap, { done: "Cap saved", inline: true });
  const submit = ({ text, optional }: Values) =>
    id && helpers
      ? helperCap.run({ agent: id, usd: text("usd") })
      : cap.run({ agent: id ?? null, usd: optional("usd") });
  return (
    <FormDialog
      title={`Monthly cap of ${name}`}
      description="No model call starts that could go past it."
      submit="Save"
      action={helpers ? helperCap : cap}
      onClose={onClose}
      onSubmit={submit}
    >
      <Input
        label="Cap in USD"
        name="usd"
        type="number"
        min={0}
        step="any"
        required={helpers}
        hint={!helpers && "Leave it empty for no cap."}
        defaultValue={budget.limitUsd === null ? "" : Number(budget.limitUsd)}
      />
    </FormDialog>
  );
}
