import { Check, Trophy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { graphql, useAction } from "@/api";
import { to } from "@/lib/addresses";
import { count, money, percent, plural } from "@/lib/format";
import { Badge, Button, type Colour, Disclosure, FormDialog, Notice, Progress, Status } from "@/ui";
import { Expandable } from "../suggestions/Expandable";
import { Attribution } from "./Attribution";
import { ChangedAnswers } from "./ChangedAnswers";
import { answerCost } from "./Figures";
import { useToCurrentStep } from "./following";
import { type Attempt, isWorking, lastAttempt, type Session } from "./session";
import { SIDES } from "./Testing";

const Keep = graphql(`
  mutation SessionAttemptSelect($id: ID!, $attempt: Int!) {
    sessionAttemptSelect(id: $id, attempt: $attempt) { userErrors { code field message } }
  }
`);

type Props = { session: Session; attempt: Attempt };
type Comparison = NonNullable<NonNullable<Attempt["test"]>["comparison"]>;

export function AttemptRow({ session, attempt }: Props) {
  const { number, verdict, test, isBest, costUsd } = attempt;
  const result = test?.comparison;
  const cost = answerCost(attempt);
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
      {cost.moved && (
        <p className="muted">
          An answer costs {cost.usd}, which is {cost.moved}.
        </p>
      )}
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
  const colour = net > 0 ? "good" : "bad";
  return (
    <div className="halves">
      <SideRate label={SIDES[0]} rate={result.baseline} colour="neutral" />
      <SideRate
        label={SIDES[1]}
        rate={result.candidate}
        colour={real ? colour : "neutral"}
        note={!real && moved !== 0 && ", which may be noise"}
      />
    </div>
  );
}

type RateProps = {
  label: string;
  rate: Comparison["baseline"];
  colour: Colour;
  note?: string | false;
};

function SideRate({ label, rate: { share, passed, failed }, colour, note }: RateProps) {
  return (
    <div className="stack tight">
      <div>
        <p className="muted">{label}</p>
        <p>
          <span className={`result-rate text-${colour}`}>{percent(share)}</span>{" "}
          <span className="muted">
            {count(passed)} of {count(passed + failed)} passed{note}
          </span>
        </p>
      </div>
      <Progress
        thick
        label={`Passed: ${label}`}
        value={passed}
        max={passed + failed}
        colour={colour}
      />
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
  const toCurrentStep = useToCurrentStep();
  const keep = useAction(Keep, { inline: true });
  const midway = session.step !== "RESULT";
  async function select() {
    const kept = await keep.run({ id: session.id, attempt: attempt.number });
    if (kept) toCurrentStep();
    return kept;
  }

  return (
    <>
      <Button onClick={() => setAsking(true)}>{children}</Button>
      {asking && (
        <FormDialog
          title={`Keep attempt ${attempt.number}?`}
          description="Its changes will wait for you to accept them. Nothing is published yet."
          submit={`Keep attempt ${attempt.number}`}
          action={keep}
          onSubmit={select}
          onClose={() => setAsking(false)}
        >
          {midway && <Notice>Attempt {lastAttempt(session).number} is given up.</Notice>}
          <Cautions attempt={attempt} />
        </FormDialog>
      )}
    </>
  );
}

/** In the middle of a later attempt, the way back to each one that was measured. */
export function EarlierAttempts({ session }: { session: Session }) {
  if (session.step === "UNDERSTAND" || !session.canSteer) return null;
  return session.attempts
    .filter((each) => each.ended && each.selectable)
    .map((attempt) => (
      <SelectAttempt key={attempt.number} session={session} attempt={attempt}>
        Go back to attempt {attempt.number}
      </SelectAttempt>
    ));
}
