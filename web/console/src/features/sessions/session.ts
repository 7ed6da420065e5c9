import { graphql } from "@/api";
import type { SessionReason, SessionStep, WizardSessionFragment } from "@/gql/graphql";

export type Session = WizardSessionFragment;
export type Attempt = Session["attempts"][number];
export type StepState = "done" | "running" | "decide" | "failed" | "skipped" | "ahead";

graphql(`
  fragment WizardSession on ImprovementSession {
    id status step reason detail createdAt finishedAt budgetUsd spentUsd canSteer moreWillHardlyHelp
    agent { id name permissions }
    dataset { name }
    createdBy { id name }
    decidedBy { name }
    version { number }
    charges { expense attempt confirmedBy { name } createdAt }
    trainingRun { id status triesDone triesPlanned }
    selectedAttempt { number }
    nextStepBlocked { reason message }
    tryAgainBlocked { reason message }
    topics { answers setAside topic { ...Topic } }
    attempts {
      number note verdict ended heldOut summary isBest selectable cautions costUsd
      request { id status stepsDone stepsPlanned answersRead summary refused { ...RefusedIdea } }
      changes {
        selected
        suggestion { ...Proposal }
        alone { id status comparison { verdict summary } }
      }
      firstTest { id }
      testProgress { answeredBySide phases { phase done total } }
      test {
        id status caseCount sides { costPerAnswerUsd }
        comparison {
          cases confirmedFixes confirmedRegressions unconfirmedFixes unconfirmedRegressions summary
          baseline { passed failed share }
          candidate { passed failed share }
        }
      }
    }
  }
`);

export const STEPS: SessionStep[] = ["UNDERSTAND", "CHANGES", "TEST", "RESULT", "ACCEPT"];

export const STEP_STATES: Record<StepState, string> = {
  done: "Done",
  running: "In progress",
  decide: "Needs you",
  failed: "Stopped",
  skipped: "Skipped",
  ahead: "Not started",
};

export const REASONS: Record<SessionReason, string> = {
  NO_DATA: "There are too few questions to test a change.",
  NO_CHANGE: "The improver found nothing to change.",
  MIXED: "The changes fixed some answers and broke others.",
  WORSE: "The changes made the agent worse.",
  NO_DIFFERENCE: "The test showed no proven difference.",
  INCONCLUSIVE: "Too many answers were left undecided.",
  INVALID: "The test could not be trusted.",
  STEP_FAILED: "The step failed.",
  RIGHTS_LOST: "The person who ran this step lost the access that it needs.",
  AGENT_CHANGED: "The agent changed after the session began.",
  QUESTIONS_CHANGED: "The test questions changed after the session began.",
  GRADING_CHANGED: "The grading changed after the session began.",
  REPLACED: "A newer request replaced its suggestions.",
  ERASED: "A conversation that it read was erased.",
  EXPIRED: "Nobody went on with it for seven days.",
};

type Standing = Pick<Session, "status" | "step">;

export const isWorking = ({ status }: Standing) => status === "QUEUED" || status === "RUNNING";

/** A step failed or lost its rights, and can be retried. */
export const isBroken = ({ status, step }: Standing) =>
  status === "FAILED" || (status === "STOPPED" && step !== "RESULT");

export const lastAttempt = (session: Session) => session.attempts.at(-1) as Attempt;

export const selectedAttempt = (session: Session) =>
  session.attempts.find((each) => each.number === session.selectedAttempt?.number);

export const missingTopics = (session: Session) =>
  session.topics.filter((each) => !each.topic.covered);

export function standing(session: Standing) {
  if (isWorking(session)) return "In progress";
  if (session.status === "WAITING")
    return `Waiting for you: ${session.step === "CHANGES" ? "review the changes" : "see what went wrong"}`;
  const named: Partial<Record<Session["status"], string>> = {
    READY: "Ready to accept",
    ACCEPTED: "Kept as a draft",
    STALE: "Closed",
  };
  return named[session.status];
}

export function stateOf(session: Session, step: SessionStep): StepState {
  const distance = STEPS.indexOf(step) - STEPS.indexOf(session.step);
  if (distance === 0) return presentState(session);
  if (distance < 0) return wasReached(session, step) ? "done" : "skipped";
  if (step === "ACCEPT" && session.status === "READY") return "decide";
  if (step === "RESULT" && session.attempts.some((each) => each.ended)) return "done";
  return session.finishedAt || session.step === "RESULT" ? "skipped" : "ahead";
}

function presentState(session: Session): StepState {
  if (isWorking(session)) return "running";
  if (isBroken(session) || session.status === "CANCELLED") return "failed";
  return session.finishedAt || session.status === "READY" ? "done" : "decide";
}

function wasReached({ attempts }: Session, step: SessionStep) {
  if (step === "CHANGES") return attempts.some((each) => each.request);
  return step !== "TEST" || attempts.some((each) => each.test);
}
