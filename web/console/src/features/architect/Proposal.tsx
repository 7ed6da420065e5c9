import { graphql, useAction } from "@/api";
import type { ArchitectCardFragment } from "@/gql/graphql";
import { words } from "@/lib/format";
import { Button, Code, Disclosure, Errors, PricedAction, Status } from "@/ui";

graphql(
  `fragment ArchitectCard on ArchitectCard { id title state reason arguments estimate { likelyUsd atMostUsd } }`,
);

const Decide = graphql(`
  mutation ArchitectDecide($id: ID!, $approve: Boolean!, $confirmedUsd: Decimal) {
    architectCardDecide(id: $id, approve: $approve, confirmedUsd: $confirmedUsd) { userErrors { code field message } }
  }
`);

/** Something that the Architect asks to do, with all that approving it would pass on. */
export function Proposal({ card, outcome }: { card: ArchitectCardFragment; outcome: string }) {
  const waiting = card.state === "WAITING";
  const given = Object.entries(card.arguments as object).filter(
    ([name, value]) => name !== "reason" && value != null,
  );
  return (
    <div className="architect-card stack">
      <div>
        <div className="row between">
          <h3>{card.title}</h3>
          <Status value={card.state} />
        </div>
        <p className="muted prewrap">{card.reason}</p>
      </div>
      <Disclosure summary="Details" open={waiting}>
        <dl className="stack tight">
          {given.map(([name, value]) => (
            <div key={name}>
              <dt className="muted small">{words(name)}</dt>
              <dd className="prewrap">
                {typeof value === "string" ? value : JSON.stringify(value)}
              </dd>
            </div>
          ))}
        </dl>
        {card.state === "APPROVED" && <Code value={outcome} />}
      </Disclosure>
      {waiting && <Decision card={card} />}
    </div>
  );
}

function Decision({ card: { id, estimate } }: { card: ArchitectCardFragment }) {
  const approve = useAction(Decide, { inline: true });
  const decline = useAction(Decide);
  return (
    <>
      <div className="row top">
        {estimate ? (
          <PricedAction
            estimate={estimate}
            action={approve}
            onConfirm={(confirmedUsd) => approve.run({ id, approve: true, confirmedUsd })}
          >
            Approve
          </PricedAction>
        ) : (
          <Button
            variant="primary"
            pending={approve.pending}
            onClick={() => approve.run({ id, approve: true })}
          >
            Approve
          </Button>
        )}
        <Button pending={decline.pending} onClick={() => decline.run({ id, approve: false })}>
          Decline
        </Button>
      </div>
      {!estimate && <Errors errors={approve.errors} />}
    </>
  );
}
