import { Link } from "react-router";
import { graphql, useAction, useLive } from "@/api";
import { to } from "@/lib/addresses";
import { PricedAction, Status } from "@/ui";
import { useLimit } from "./Limit";
import type { Attempt, Session } from "./session";

const Estimate = graphql(`
  query AttributionEstimate($id: ID!) {
    node(id: $id) {
      __typename
      ... on ImprovementSession { attempts { number attributionEstimate { likelyUsd atMostUsd budgetNote } } }
    }
  }
`);

const Attribute = graphql(`
  mutation SessionAttribute($id: ID!, $attempt: Int!, $confirmedUsd: Decimal!, $budgetUsd: Decimal) {
    sessionAttribute(id: $id, attempt: $attempt, confirmedUsd: $confirmedUsd, budgetUsd: $budgetUsd) {
      userErrors { code field message }
    }
  }
`);

export function Attribution({ session, attempt }: { session: Session; attempt: Attempt }) {
  const node = useLive(Estimate, { id: session.id }, { pause: !session.canSteer }).data?.node;
  const priced = node?.__typename === "ImprovementSession" && session.canSteer ? node.attempts : [];
  const estimate = priced.find((each) => each.number === attempt.number)?.attributionEstimate;
  const { budgetUsd, field } = useLimit(session)(estimate);
  const attribute = useAction(Attribute, { inline: true });
  return (
    <div className="stack tight">
      <div>
        <h3>Which change helped?</h3>
        <p className="muted">
          Each change can be tested alone, on the same questions. The attempt’s verdict stays.
        </p>
      </div>
      {attempt.changes.map(
        ({ suggestion, alone }, index) =>
          alone && (
            <div key={suggestion.id} className="quote">
              <div className="row">
                <Link to={to.evalRun(alone.id)}>
                  {index + 1}. {suggestion.title}
                </Link>
                <Status value={alone.comparison?.verdict ?? alone.status} />
              </div>
              <p className="mono clamp">{suggestion.replacement}</p>
              <p className="muted">{alone.comparison?.summary}</p>
            </div>
          ),
      )}
      {field}
      {estimate && (
        <PricedAction
          variant="secondary"
          estimate={estimate}
          action={attribute}
          onConfirm={(confirmedUsd) =>
            attribute.run({ id: session.id, attempt: attempt.number, confirmedUsd, budgetUsd })
          }
        >
          Test each change alone
        </PricedAction>
      )}
    </div>
  );
}
