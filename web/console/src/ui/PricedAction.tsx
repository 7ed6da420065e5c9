import { Link } from "react-router";
import { type ActionState, useViewer } from "@/api";
import { money } from "@/lib/format";
import { Notice } from "./Badge";
import { Button, type ButtonProps } from "./Button";

type Props = Omit<ButtonProps, "onClick"> & {
  /** From a live query, which a refusal loads again. Null or undefined disables the button. */
  estimate:
    | { likelyUsd: string; atMostUsd: string; priced?: boolean; budgetNote?: string | null }
    | null
    | undefined;
  /** A `useAction` with `inline`. */
  action: ActionState;
  onConfirm: (confirmedUsd: string) => unknown;
};

/** A button that spends money. It confirms exactly the ceiling that is shown beside it. */
export function PricedAction({
  estimate,
  action,
  onConfirm,
  children,
  disabled,
  ...button
}: Props) {
  const { can } = useViewer();
  const paid = estimate && Number(estimate.atMostUsd) > 0;
  const unpaid = estimate?.priced === false ? "The model has no known price" : "No charge";
  return (
    <div className="priced stack tight">
      <div className="row">
        <Button
          variant="primary"
          {...button}
          pending={action.pending}
          disabled={disabled || (!estimate && !button.blocked)}
          onClick={() => estimate && onConfirm(estimate.atMostUsd)}
        >
          {children}
          {paid && <span className="price">about {money(estimate.likelyUsd)}</span>}
        </Button>
        {estimate && (
          <span className="muted small">
            {paid ? `At most ${money(estimate.atMostUsd, "ceil")}` : unpaid}
          </span>
        )}
      </div>
      {estimate?.budgetNote && <p className="muted small">{estimate.budgetNote}</p>}
      {action.errors.map(({ code, message }) => (
        <Notice
          key={message}
          tone="bad"
          title={code === "PRICE_MOVED" && "The price has changed, so nothing was started"}
        >
          {message}{" "}
          {code === "OVER_BUDGET" && can("BUDGETS_MANAGE") && (
            <Link to="/settings/budgets">See budgets</Link>
          )}
        </Notice>
      ))}
    </div>
  );
}
