import { RotateCw } from "lucide-react";
import { graphql, useAction } from "@/api";
import { AmountInput, Button, Card, Disclosure, Form, Notice } from "@/ui";
import { EarlierAttempts } from "./Attempts";
import { REASONS, type Session } from "./session";

const RetryStep = graphql(`
  mutation SessionRetry($id: ID!, $budgetUsd: Decimal, $moreUsd: Decimal) {
    sessionRetry(id: $id, budgetUsd: $budgetUsd, moreUsd: $moreUsd) { userErrors { code field message } }
  }
`);

export function Retry({ session }: { session: Session }) {
  const { id, reason, detail, budgetUsd, canSteer } = session;
  const retry = useAction(RetryStep, { inline: true });
  return (
    <Card>
      <Notice tone="bad" title={reason && REASONS[reason]}>
        {detail}
      </Notice>
      {canSteer && (
        <Form
          action={retry}
          onSubmit={({ optional }) =>
            retry.run({ id, budgetUsd: optional("budgetUsd"), moreUsd: optional("moreUsd") })
          }
        >
          <div className="row">
            <Button type="submit" variant="primary" icon={RotateCw} pending={retry.pending}>
              {reason === "RIGHTS_LOST" ? "Continue this step with my access" : "Retry this step"}
            </Button>
            <EarlierAttempts session={session} />
            <span className="muted small">
              {" "}
              It keeps to the confirmed price, and buys nothing twice.
            </span>
          </div>
          <Disclosure summary="Allow more spending">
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
      )}
    </Card>
  );
}
