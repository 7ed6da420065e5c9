import type { TestPhase } from "@/gql/graphql";
import { to } from "@/lib/addresses";
import { count, plural } from "@/lib/format";
import { Card, LinkButton, Notice, Progress, Status } from "@/ui";
import { isWorking, type Session } from "./session";
import { Working } from "./Working";

const PHASES: Record<TestPhase, string> = {
  ASKING: "Asking the questions",
  GRADING: "Grading the answers",
  ASKING_AGAIN: "Asking again where the result changed",
};

export const SIDES = ["Today’s agent", "With the changes"] as const;

export function Testing({ session }: { session: Session }) {
  const attempt = session.attempts.findLast((each) => each.test);
  if (!attempt?.test || !attempt.testProgress) return <Working title="Preparing the test" />;
  const { test, testProgress, firstTest } = attempt;
  return (
    <Card
      title={`Both versions answer ${plural(test.caseCount, "held-out question")}`}
      description={`The improver has seen none of them.${isWorking(session) ? " The result opens by itself." : ""}`}
      actions={<LinkButton to={to.evalRun(test.id)}>Open the full test</LinkButton>}
    >
      {firstTest && (
        <Notice>The first test was inconclusive, so it is repeated once, within its price.</Notice>
      )}
      <div className="halves">
        {SIDES.map((side, index) => {
          const answered = testProgress.answeredBySide[index] ?? 0;
          return (
            <div key={side} className="stack tight">
              <p className="row between">
                <span className="strong">{side}</span>
                <span className="muted number">
                  {count(answered)} of {count(test.caseCount)}
                </span>
              </p>
              <Progress
                label={side}
                value={answered}
                max={test.caseCount}
                colour={index ? "one" : "neutral"}
              />
            </div>
          );
        })}
      </div>
      <hr />
      <ol className="stack tight">
        {testProgress.phases.map(({ phase, done, total }) => (
          <li key={phase} className="row nowrap">
            <span className="grow">{PHASES[phase]}</span>
            {total > 0 && (
              <span className="muted number">
                {count(done)} of {count(total)}
              </span>
            )}
            <PhaseStatus run={test.status} done={done} total={total} />
          </li>
        ))}
      </ol>
    </Card>
  );
}

function PhaseStatus({ run, done, total }: { run: string; done: number; total: number }) {
  if (run === "COMPLETED" || (total > 0 && done >= total))
    return <Status value="COMPLETED">Done</Status>;
  return total > 0 && run !== "QUEUED" ? (
    <Status value={run} />
  ) : (
    <Status value="QUEUED">Not started</Status>
  );
}
