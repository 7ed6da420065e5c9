import type { ActionState } from "@/api";
import { graphql, useAction, useLive, useViewer } from "@/api";
import { money, words } from "@/lib/format";
import { Button, Card, Form, Input, Loaded, Progress, SplitBar } from "@/ui";
import { lacks, useAgent } from "./agent";

const Spent = graphql(`
  query AgentBudgets($name: String!) {
    agent(name: $name) { budget { limitUsd spentUsd } assistantBudget { limitUsd spentUsd } spending { purpose usd } }
  }
`);

const SetCap = graphql(`
  mutation AgentBudgetSet($agent: ID!, $usd: Decimal) { budgetSet(agent: $agent, usd: $usd) { userErrors { code field message } } }
`);

const SetAssistantCap = graphql(`
  mutation AssistantBudgetSet($agent: ID!, $usd: Decimal!) {
    assistantBudgetSet(agent: $agent, usd: $usd) { userErrors { code field message } }
  }
`);

const PURPOSES = [
  ["PRODUCTION", "one"],
  ["EVALS", "two"],
  ["IMPROVEMENT", "three"],
] as const;

export default function Budgets() {
  const agent = useAgent();
  const { can } = useViewer();
  const live = useLive(Spent, { name: agent.name });
  const setCap = useAction(SetCap, { inline: true, done: "The limit is saved" });
  const setAssistantCap = useAction(SetAssistantCap, { inline: true, done: "The limit is saved" });
  return (
    <Loaded live={live}>
      {({ agent: found }) =>
        found && (
          <>
            <Card
              title="Spent this month"
              description="By calendar month, in UTC. What your own app recorded counts against no limit."
            >
              <SplitBar
                format={money}
                parts={PURPOSES.map(([purpose, colour]) => ({
                  label: words(purpose),
                  colour,
                  value: Number(found.spending.find((each) => each.purpose === purpose)?.usd ?? 0),
                }))}
              />
            </Card>
            <div className="halves">
              <Cap
                title="The whole agent"
                description="Production, evals and improvement together. Without a limit, only the organisation’s applies."
                budget={found.budget}
                action={setCap}
                blocked={
                  can("BUDGETS_MANAGE") ? undefined : "You need the right to manage budgets."
                }
                onSave={(usd) => setCap.run({ agent: agent.id, usd })}
              />
              <Cap
                required
                title="Improvement"
                description="What the improver, the reviewer and the writers may spend on this agent."
                budget={found.assistantBudget}
                action={setAssistantCap}
                blocked={lacks(agent, "EDIT")}
                onSave={(usd) => usd && setAssistantCap.run({ agent: agent.id, usd })}
              />
            </div>
          </>
        )
      }
    </Loaded>
  );
}

type CapProps = {
  title: string;
  description: string;
  budget: { limitUsd?: string | null; spentUsd: string };
  required?: boolean;
  blocked?: string;
  action: ActionState;
  onSave: (usd: string | null) => unknown;
};

function Cap({
  title,
  description,
  budget: { limitUsd, spentUsd },
  required,
  blocked,
  action,
  onSave,
}: CapProps) {
  return (
    <Card title={title} description={description}>
      <p>
        <span className="stat-value">{money(spentUsd)}</span>{" "}
        <span className="muted">{limitUsd ? `of ${money(limitUsd)}` : "with no limit"}</span>
      </p>
      {limitUsd && (
        <Progress label={`${title}: spent`} value={Number(spentUsd)} max={Number(limitUsd)} />
      )}
      <Form key={limitUsd} action={action} onSubmit={({ optional }) => onSave(optional("usd"))}>
        <Input
          label="Monthly limit (USD)"
          name="usd"
          type="number"
          min={0}
          step="any"
          required={required}
          readOnly={!!blocked}
          defaultValue={limitUsd ? Number(limitUsd) : ""}
        />
        <div>
          <Button type="submit" blocked={blocked} pending={action.pending}>
            Save the limit
          </Button>
        </div>
      </Form>
    </Card>
  );
}
