import { Check, Trophy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql, useAction } from "@/api";
import { to } from "@/lib/addresses";
import { count, money, plural } from "@/lib/format";
import { Badge, Button, Disclosure, FormDialog, Notice, RateBar, Status } from "@/ui";
import { Expandable } from "../suggestions/Expandable";
import { Attribution } from "./Attribution";
import { ChangedAnswers } from "./ChangedAnswers";
import { type Attempt, isWorking, type Session } from "./session";
import { SIDES } from "./Testing";

const Keep = graphql(`
  mutation SessionAttemptSelect($id: ID!, $attempt: Int!) {
    sessionAttemptSelect(id: $id, attempt: $attempt) { userErrors { code field message } }
  }
`);

type Props = { session: Session; attempt: Attempt };

export function AttemptRow({ session, attempt }: Props) {
  const { number, verdict, test, isBest, costUsd } = attempt;
  const result = test?.comparison;
  const kept = session.selectedAttempt?.number === number;
  const choosable = session.canSteer && !isWorking(session) && attempt.selectable && !kept;
  return (
    <Expandable
      summary={
        <>
          <span className="strong">Attempt {number}</span>
          {verdict ? <Status value={verdict} /> : <Badge>Not tested</Badge>}
          {isBest && verdict && session.attempts.length > 1 && <Badge icon={Trophy}>Best</Badge>}
          {kept && (session.attempts.length > 1 || verdict !== "BETTER") && (
            <Badge tone="info" icon={Check}>
              Chosen
            </Badge>
          )}
          <span className="muted grow">
            {result &&
              `${count(result.confirmedFixes)} fixed and ${count(result.confirmedRegressions)} broken, of ${count(result.cases)}`}
          </span>
          <span className="muted number">{money(costUsd)}</span>
        </>
      }
    >
      <p>{result?.summary ?? attempt.summary}</p>
      {choosable && (
        <div>
          <SelectAttempt session={session} attempt={attempt}>
            Keep attempt {number}
          </SelectAttempt>
        </div>
      )}
      {session.attempts.length > 1 && <PassRates attempt={attempt} />}
      {test && <ChangedAnswers evalRun={test.id} />}
      {test && (
        <Disclosure summary="Show details">
          <div>
            <h3>How it was measured</h3>
            <p className="muted">
              The improver read {plural(attempt.request?.answersRead ?? 0, "answer")}.{" "}
              {plural(attempt.heldOut, "other question")}, which it never saw, decided the result.{" "}
              <Link to={to.evalRun(test.id)}>Open the full test</Link>
            </p>
          </div>
          {attempt.changes.filter((each) => each.selected).length > 1 && (
            <Attribution session={session} attempt={attempt} />
          )}
        </Disclosure>
      )}
    </Expandable>
  );
}

/** A bar is green or red only where confirmed changes point the same way as the rates. */
export function PassRates({ attempt }: { attempt: Attempt }) {
  const result = attempt.test?.comparison;
  if (!result) return null;
  const net = result.confirmedFixes - result.confirmedRegressions;
  const moved = result.candidate.passed - result.baseline.passed;
  const real = Math.abs(moved) > 1 && net * moved > 0;
  return (
    <div className="halves">
      <div>
        <p className="muted small">{SIDES[0]}</p>
        <RateBar rate={result.baseline} colour="neutral" />
      </div>
      <div>
        <p className="muted small">
          {SIDES[1]}
          {!real && moved !== 0 && " (the difference may be noise)"}
        </p>
        <RateBar rate={result.candidate} colour={real ? (net > 0 ? "good" : "bad") : "neutral"} />
      </div>
    </div>
  );
}

export function Cautions({ attempt }: { attempt: Attempt }) {
  if (!attempt.cautions.length) return null;
  return (
    <Notice tone="warn">
      {attempt.cautions.map((each) => (
        <p key={each}>{each}</p>
      ))}
    </Notice>
  );
}

export function SelectAttempt({ session, attempt, children }: Props & { children: ReactNode }) {
  const [asking, setAsking] = useState(false);
  const keep = useAction(Keep, { inline: true });
  return (
    <>
      <Button onClick={() => setAsking(true)}>{children}</Button>
      {asking && (
        <FormDialog
          title={`Keep attempt ${attempt.number}?`}
          description="Its changes will wait for you to accept them. Nothing is published yet."
          submit={`Keep attempt ${attempt.number}`}
          action={keep}
          onSubmit={() => keep.run({ id: session.id, attempt: attempt.number })}
          onClose={() => setAsking(false)}
        >
          <Cautions attempt={attempt} />
        </FormDialog>
      )}
    </>
  );
}
