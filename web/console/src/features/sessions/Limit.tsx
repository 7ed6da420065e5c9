import { useState } from "react";
import { money } from "@/lib/format";
import { AmountInput, Notice } from "@/ui";
import type { Session } from "./session";

type Price = { likelyUsd: string; atMostUsd: string } | null | undefined;

/** The raising of a session's limit, for work that would not fit it. */
export function useLimit(session: Session) {
  const [text, setText] = useState<string | null>(null);
  const spent = Number(session.spentUsd);
  const left = Math.max(0, Number(session.budgetUsd) - spent);

  /** Where `price` does not fit what is left: the field that raises the limit, and its value. */
  function raisedFor(price: Price) {
    if (!price || (text === null && Number(price.likelyUsd) <= left))
      return { budgetUsd: null, field: null };
    const value = text ?? (Math.ceil((spent + Number(price.atMostUsd)) * 100) / 100).toFixed(2);
    const field = (
      <Notice
        tone="warn"
        title={`This costs about ${money(price.likelyUsd)}, and ${money(left)} of the limit is left`}
      >
        <div className="limit">
          <AmountInput
            label="New limit for the session (USD)"
            value={value}
            onChange={(event) => setText(event.target.value)}
          />
        </div>
      </Notice>
    );
    return { budgetUsd: value || null, field };
  }

  return raisedFor;
}
