import { CircleCheck, CircleDashed, CircleX, Eye } from "lucide-react";
import type { CaseOutcome, Exclusion, TryStatus } from "@/gql/graphql";
import { words } from "@/lib/format";
import { Badge, Status } from "@/ui";

export const OUTCOMES: Record<CaseOutcome, string> = {
  CONFIRMED_REGRESSION: "Broken",
  CONFIRMED_FIX: "Fixed",
  UNCONFIRMED_REGRESSION: "Broken, unconfirmed",
  UNCONFIRMED_FIX: "Fixed, unconfirmed",
  UNCHANGED_FAIL: "Still fails",
  UNCHANGED_PASS: "Still passes",
  UNDECIDED: "Undecided",
};

const EXCLUSIONS: Record<Exclusion, string> = {
  COPIES_TRAINING: "copies a training case",
  COPIES_EVIDENCE: "the improver has read it",
  NOT_GRADABLE: "nothing to grade by",
  REPEATED: "repeats another case",
  ERASED: "erased with its person",
};

export function Outcome({
  outcome,
  exclusion,
}: {
  outcome?: CaseOutcome | null;
  exclusion?: Exclusion | null;
}) {
  if (exclusion) return <Badge>Left out: {EXCLUSIONS[exclusion]}</Badge>;
  if (!outcome) return null;
  if (outcome.startsWith("UNCHANGED")) return <span className="muted">{OUTCOMES[outcome]}</span>;
  return <Status value={outcome}>{OUTCOMES[outcome]}</Status>;
}

type Marked = { number: number; status: TryStatus; needsReview: boolean };

export function TryBadge({ status, needsReview }: Omit<Marked, "number">) {
  return needsReview ? (
    <Badge tone="warn" icon={Eye}>
      Passed, needs a look
    </Badge>
  ) : (
    <Status value={status} />
  );
}

export function Mark({ passed, label }: { passed: boolean | null; label: string }) {
  const [Icon, colour] =
    passed === null
      ? [CircleDashed, "muted"]
      : passed
        ? [CircleCheck, "text-good"]
        : [CircleX, "text-bad"];
  return (
    <span className={colour} role="img" aria-label={label} title={label}>
      <Icon />
    </span>
  );
}

const PASSED = { PASSED: true, FAILED: false, INCOMPLETE: null, UNGRADED: null };

/** One side's tries of a case. */
export function TryMarks({ tries, worded }: { tries: readonly Marked[]; worded?: boolean }) {
  const [first] = tries;
  if (!first) return <span className="muted">–</span>;
  if (worded && tries.length === 1) return <TryBadge {...first} />;
  return (
    <span className="evals-marks">
      {tries.map(({ number, status }) => (
        <Mark key={number} passed={PASSED[status]} label={`Try ${number + 1}: ${words(status)}`} />
      ))}
    </span>
  );
}
