import { RotateCw } from "lucide-react";
import { graphql, useAction, useLive } from "@/api";
import { money } from "@/lib/format";
import { AmountInput, Button, Card, Disclosure, Form, Loaded, Notice } from "@/ui";
import { EarlierAttempts } from "./Attempts";
import { EndSession } from "./Ending";
import { REASONS, type Session } from "./session";

const RetryStep = graphql(`
  mutation SessionRetry($id: ID!, $budgetUsd: Decimal, $moreUsd: Decimal) {
    sessionRetry(id: $id, budgetUsd: $budgetUsd, moreUsd: $moreUsd) { userErrors { code field message } }
  }
`);

const Rest = graphql(`
  query SessionRetryPrice($id: ID!) {
    node(id: $id) {
      __typename
      ... on ImprovementSession { retryBlocked { message } retryEstimate { likelyUsd atMostUsd } }
    }
  }
`);

export function Retry({ session }: { session: Session }) {
  const { id, reason, detail, canSteer } = session;
  const live = useLive(Rest, { id }, { pause: !canSteer });
  const node = live.data?.node;
  const rest = node?.__typename === "ImprovementSession" ? node : null;
  return (
    <Card>
      <Notice tone="bad" title={reason && REASONS[reason]}>
        {detail}
      </Notice>
      {canSteer && <Loaded live={live} />}
      {rest?.retryBlocked && (
        <div className="row">
          <p className="grow">{rest.retryBlocked.message}</p>
          <EarlierAttempts session={session} />
          <EndSession session={session} variant="primary" restart>
            End and start a new session
          </EndSession>
        </div>
      )}
      {rest?.retryEstimate && <Retrying session={session} {...rest.retryEstimate} />}
    </Card>
  );
}

function Retrying({
  session,
  likelyUsd,
  atMostUsd,
}: {
  session: Session;
  likelyUsd: string;
  atMostUsd: string;
}) {
  const { id, reason, budgetUsd, spentUsd } = session;
  const retry = useAction(RetryStep, { inline: true });
  const paid = Number(atMostUsd) > 0;
  return (
    <Form
      action={retry}
      onSubmit={({ optional }) =>
        retry.run({ id, budgetUsd: optional("budgetUsd"), moreUsd: optional("moreUsd") })
      }
    >
      <div className="row">
        <Button type="submit" variant="primary" icon={RotateCw} pending={retry.pending}>
          {reason === "RIGHTS_LOST" ? "Continue this step with my access" : "Retry this step"}
          {paid && <span className="price">about {money(likelyUsd)}</span>}
        </Button>
        <EarlierAttempts session={session} />
        <span className="muted small">
          {paid && `At most ${money(atMostUsd, "ceil")}. `}It keeps to the confirmed price, and buys
          nothing twice.
        </span>
      </div>
      <Disclosure summary="Allow more spending" open={!paid && Number(spentUsd) > 0}>
        <div className="columns">
          <AmountInput label="More for this step (USD)" name="moreUsd" />
          <AmountInput
            label="Limit for the session (USD)"
            name="budgetUsd"
            defaultValue={Number(budgetUsd)}
          />
        </div>
      </Disclosure>
    </Form>
  );
}
