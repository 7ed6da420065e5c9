import { Check, Hand, LoaderCircle, Minus, X } from "lucide-react";
import { Link } from "react-router";
import type { SessionStep } from "@/gql/graphql";
import { words } from "@/lib/format";
import { type Session, STEP_STATES, STEPS, type StepState, stateOf } from "./session";

const MARKS = {
  done: <Check />,
  running: <LoaderCircle className="spin" />,
  decide: <Hand />,
  failed: <X />,
  skipped: <Minus />,
  ahead: null,
};

/** A step opens once it has work to show or a decision to ask for. */
export const opens = (state: StepState) => state !== "ahead" && state !== "skipped";

export function Stepper({ session, shown }: { session: Session; shown: SessionStep }) {
  return (
    <nav aria-label="Steps">
      <ol className="stepper">
        {STEPS.map((step, index) => {
          const state = stateOf(session, step);
          const face = (
            <>
              <span className="step-mark" aria-hidden>
                {MARKS[state] ?? index + 1}
              </span>
              <span className="step-text strong">{words(step)}</span>{" "}
              <span className="step-text muted small">{STEP_STATES[state]}</span>
            </>
          );
          return (
            <li key={step} className={`step-${state}`}>
              {opens(state) ? (
                <Link
                  to={{ search: step === session.step ? "" : `?step=${step.toLowerCase()}` }}
                  aria-current={step === shown ? "step" : undefined}
                  preventScrollReset
                >
                  {face}
                </Link>
              ) : (
                <span className="step-closed">{face}</span>
              )}
            </li>
          );
        })}
      </ol>
      <p className="step-caption only-narrow">
        <span className="strong">{words(shown)}</span>{" "}
        <span className="muted">· {STEP_STATES[stateOf(session, shown)]}</span>
      </p>
    </nav>
  );
}
