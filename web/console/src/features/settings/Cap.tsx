import { Pencil } from "lucide-react";
import { useState } from "react";
import { graphql, useAction } from "@/api";
import type { Budget } from "@/features/dashboard/Spending";
import { AmountInput, Button, FormDialog, IconButton, type Values } from "@/ui";

const SetCap = graphql(`
  mutation BudgetSet($agent: ID, $usd: Decimal) {
    budgetSet(agent: $agent, usd: $usd) { userErrors { code field message } }
  }
`);
const SetImprovementCap = graphql(`
  mutation ImprovementBudgetSet($agent: ID!, $usd: Decimal!) {
    assistantBudgetSet(agent: $agent, usd: $usd) { userErrors { code field message } }
  }
`);

type Props = {
  budget: Budget;
  /** Without one, it is the organisation's cap. */
  agent?: { id: string; name: string };
  /** The agent's cap on improvement, which cannot be removed. */
  improvement?: boolean;
  small?: boolean;
  blocked?: string;
};

export function CapButton({ budget, agent, improvement, small, blocked }: Props) {
  const [open, setOpen] = useState(false);
  const cap = useAction(SetCap, { done: "Cap saved", inline: true });
  const improvementCap = useAction(SetImprovementCap, { done: "Cap saved", inline: true });
  const name = improvement ? `improving ${agent?.name}` : (agent?.name ?? "the organisation");
  const button = { icon: Pencil, blocked, onClick: () => setOpen(true) };
  const submit = ({ text, optional }: Values) =>
    agent && improvement
      ? improvementCap.run({ agent: agent.id, usd: text("usd") })
      : cap.run({ agent: agent?.id, usd: optional("usd") });
  return (
    <>
      {small ? (
        <IconButton label={`Set the cap on ${name}`} {...button} />
      ) : (
        <Button {...button}>Set cap</Button>
      )}
      {open && (
        <FormDialog
          title={`Monthly cap on ${name}`}
          description="No model call starts that could go past it."
          submit="Save"
          action={improvement ? improvementCap : cap}
          onClose={() => setOpen(false)}
          onSubmit={submit}
        >
          <AmountInput
            label="Cap in USD"
            name="usd"
            required={improvement}
            hint={!improvement && "Leave it empty for no cap."}
            defaultValue={budget.limitUsd === null ? "" : Number(budget.limitUsd)}
          />
        </FormDialog>
      )}
    </>
  );
}
