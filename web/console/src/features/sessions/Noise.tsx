import { graphql } from "@/api";
import type { TestNoiseFragment } from "@/gql/graphql";
import { plural } from "@/lib/format";
import { Card, Disclosure, Notice, Status } from "@/ui";
import type { Attempt } from "./session";
import { SIDES } from "./Testing";

graphql(`
  fragment TestNoise on Noise {
    comparedAttempts advice
    questions { case { id input } grades { attempt side statuses } }
  }
`);

/** A warning where no attempt was better, and otherwise only a remark. */
export function Noise({ noise, attempts }: { noise: TestNoiseFragment; attempts: Attempt[] }) {
  const { questions, advice, comparedAttempts } = noise;
  const uncompared = !comparedAttempts && attempts.filter((each) => each.test).length > 1 && (
    <p className="muted small">
      The attempts share fewer than five questions, so they were not compared for noise.
    </p>
  );
  if (!questions.length) return uncompared;
  return (
    <Card>
      {!attempts.some((each) => each.verdict === "BETTER") && (
        <Notice tone="warn" title="This test may not tell a better version from a worse one">
          <ul className="bullets">
            {advice.map((each) => (
              <li key={each}>{each}</li>
            ))}
          </ul>
        </Notice>
      )}
      <Disclosure
        summary={`${plural(questions.length, "question")} got different grades when nothing had changed`}
      >
        {questions.map(({ case: { id, input }, grades }) => (
          <div key={id} className="quote stack tight">
            <p className="clamp">{input}</p>
            {grades.map(({ attempt, side, statuses }) => (
              <div key={`${attempt}.${side}`} className="row small">
                <span className="muted">
                  Attempt {attempt} · {SIDES[side]}
                </span>
                {statuses.map((status, index) => (
                  <Status key={index} value={status} />
                ))}
              </div>
            ))}
          </div>
        ))}
      </Disclosure>
      {uncompared}
    </Card>
  );
}
