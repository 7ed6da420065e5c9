"""Which held-out cases may measure a change."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from models.datasets import Case, CaseRevision, Dataset
from models.evals import Exclusion
from rules.cases import Split
from rules.errors import ErrorCode, Refusal
from rules.grading import gradable, with_checks
from rules.splits import MIN_HELD_OUT
from rules.values import digest
from services.datasets.queries import each_case, question_keys
from services.evals.planning import Plan
from services.work.transaction import Tx

_WORDING = {
    Exclusion.COPIES_TRAINING: "copy a training question",
    Exclusion.COPIES_EVIDENCE: "copy a conversation that was read",
    Exclusion.NOT_GRADABLE: "have nothing to grade by",
    Exclusion.REPEATED: "repeat another case",
}


@dataclass(slots=True)
class Material:
    """What was read to write a change."""

    question_keys: set[str] = field(default_factory=set)
    run_ids: set[str] = field(default_factory=set)
    case_ids: set[str] = field(default_factory=set)

    def includes(self, case: Case, revision: CaseRevision) -> bool:
        return (
            revision.input_key in self.question_keys
            or case.source_run_id in self.run_ids
            or case.id in self.case_ids
        )


def held_out_cases(
    tx: Tx, dataset: Dataset, material: Material, version: int | None = None
) -> Iterator[tuple[CaseRevision, Exclusion | None]]:
    """Every held-out case, with the reason why it cannot count, if there is one."""
    training = question_keys(tx, dataset, Split.TRAIN)
    seen: set[str] = set()
    for case, revision in each_case(tx, dataset, Split.HELD_OUT, version):
        content = revision.content
        asked = digest(
            revision.input_key, [turn.content for turn in content.history], content.variables
        )
        if revision.input_key in training:
            yield revision, Exclusion.COPIES_TRAINING
        elif material.includes(case, revision):
            yield revision, Exclusion.COPIES_EVIDENCE
        elif not gradable(with_checks(content, dataset.settings.checks)):
            yield revision, Exclusion.NOT_GRADABLE
        else:
            yield revision, Exclusion.REPEATED if asked in seen else None
            seen.add(asked)


def require_enough(plan: Plan) -> None:
    if plan.asked >= MIN_HELD_OUT:
        return
    left_out = Counter(exclusion for _, exclusion in plan.cases if exclusion)
    reasons = ", ".join(f"{count} that {_WORDING[why]}" for why, count in left_out.items())
    raise Refusal(
        ErrorCode.TOO_FEW_QUESTIONS,
        f"A check needs {MIN_HELD_OUT} gradable held-out questions, and '{plan.dataset.name}' has "
        f"{plan.asked}: {MIN_HELD_OUT - plan.asked} missing."
        + (f" Left out: {reasons}." if reasons else ""),
    )
