import { type ReactNode, useEffect, useState } from "react";
import { graphql, useAction, useLive } from "@/api";
import { Notice, PricedAction } from "@/ui";
import { useSettled } from "../suggestions/useSettled";
import { EarlierAttempts } from "./Attempts";
import { useLimit } from "./Limit";
import type { Session } from "./session";

const Estimate = graphql(`
  query NextStepEstimate($id: ID!, $budgetUsd: Decimal, $note: String) {
    node(id: $id) {
      __typename
      ... on ImprovementSession {
        nextStepEstimate(budgetUsd: $budgetUsd, note: $note) { likelyUsd atMostUsd budgetNote }
      }
    }
  }
`);

const Continue = graphql(`
  mutation SessionContinue($id: ID!, $confirmedUsd: Decimal!, $budgetUsd: Decimal, $note: String) {
    sessionContinue(id: $id, confirmedUsd: $confirmedUsd, budgetUsd: $budgetUsd, note: $note) {
      userErrors { code field message }
    }
  }
`);

type Props = { session: Session; note?: string; onStarted?: () => void; children: ReactNode };

/** Goes on from a halt or a result. A higher limit may read more, so it is priced again. */
export function ContinueAction({ session, note = "", onStarted, children }: Props) {
  const [pricedLimit, setPricedLimit] = useState("");
  const wish = {
    id: session.id,
    budgetUsd: useSettled(pricedLimit) || null,
    note: useSettled(note) || null,
  };
  const live = useLive(Estimate, wish);
  const node = live.data?.node;
  const estimate = node?.__typename === "ImprovementSession" ? node.nextStepEstimate : null;
  const { budgetUsd, field } = useLimit(session)(estimate);
  useEffect(() => {
    if (budgetUsd) setPricedLimit(budgetUsd);
  }, [budgetUsd]);
  const go = useAction(Continue, { inline: true });
  return (
    <div className="stack tight">
      {live.error && <Notice tone="warn">{live.error.message}</Notice>}
      {field}
      <PricedAction
        estimate={estimate}
        action={go}
        disabled={
          live.loading || (wish.note ?? "") !== note || (!!field && budgetUsd !== wish.budgetUsd)
        }
        onConfirm={async (confirmedUsd) =>
          (await go.run({
            id: session.id,
            confirmedUsd,
            budgetUsd: budgetUsd ?? wish.budgetUsd,
            note: note || null,
          })) && onStarted?.()
        }
      >
        {field ? "Raise the limit and continue" : children}
      </PricedAction>
    </div>
  );
}

export function NextStep({ session }: { session: Session }) {
  if (session.nextStepBlocked)
    return (
      <Notice tone="neutral" action={<EarlierAttempts session={session} />}>
        {session.nextStepBlocked.message}
      </Notice>
    );
  if (!session.canSteer)
    return <Notice tone="neutral">Someone who may edit this agent can take the next step.</Notice>;
  return (
    <div className="action-bar step-footer">
      <EarlierAttempts session={session} />
      <ContinueAction session={session}>
        Next step: {session.step === "CHANGES" ? "test the selected changes" : "write changes"}
      </ContinueAction>
    </div>
  );
}
