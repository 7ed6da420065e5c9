"""What the eval command selects, and the report that it writes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from rules.errors import invalid
from rules.rates import Rate
from rules.results import RetrievalSummary
from rules.scores import Score, TryStatus, needs_review
from rules.values import Value, storable


class EvalType(StrEnum):
    RETRIEVAL = "retrieval"
    ANSWER = "answer"


@dataclass(frozen=True, slots=True)
class Selector:
    type: EvalType = EvalType.RETRIEVAL
    scope: str | None = None
    """The name of a knowledge base or an agent."""
    genre: str | None = None
    """A case tag."""
    case_key: str | None = None

    def __str__(self) -> str:
        return f"{self.type}:{self.scope or ''}:{self.genre or ''}".rstrip(":")


def parse_selector(text: str, case_key: str | None = None) -> Selector:
    """`TYPE[:TARGET[:GENRE]]`. Any part may be empty, and a genre may hold colons."""
    kind, scope, genre, *_ = (*storable(text).split(":", 2), "", "")
    try:
        chosen = EvalType(kind.lower() or EvalType.RETRIEVAL)
    except ValueError:
        raise invalid(
            f"'{kind}' is not a type. Use `answer:AGENT` or `retrieval:KNOWLEDGE_BASE`."
        ) from None
    return Selector(chosen, scope or None, genre or None, case_key and storable(case_key))


class CaseStatus(StrEnum):
    PASS = "PASS"
    PASS_REVIEW = "PASS+REVIEW"
    FAIL = "FAIL"
    ERROR = "ERROR"

    @property
    def passed(self) -> bool:
        return self in (CaseStatus.PASS, CaseStatus.PASS_REVIEW)


def case_status(status: TryStatus, scores: Sequence[Score]) -> CaseStatus:
    if status is TryStatus.PASSED:
        return CaseStatus.PASS_REVIEW if needs_review(scores) else CaseStatus.PASS
    return CaseStatus.FAIL if status is TryStatus.FAILED else CaseStatus.ERROR


def reasons_for(status: TryStatus, scores: Sequence[Score], error: str | None) -> list[str]:
    """Why a case did not simply pass."""
    if status is TryStatus.UNGRADED:
        return ["The case has nothing to grade by: give it a check or a reference answer."]
    reasons = [error] if error else []
    for score in scores:
        if not score.passed:
            reasons.append(f"{score.name}: {score.reason}")
        elif needs_review([score]):
            doubt = "was unsure" if score.unsure else "quoted nothing from the answer"
            reasons.append(f"{score.name}: The judge {doubt}.")
    return list(dict.fromkeys(reasons))


@dataclass(frozen=True, slots=True)
class ReportCase:
    id: str
    dataset: str
    input: str
    status: CaseStatus
    duration_ms: int
    tags: tuple[str, ...]
    reasons: list[str]
    output: str | None
    documents: list[str]
    run: str | None
    intended_calls: int
    unrecorded_calls: int


class Totals(Value):
    total: int
    """The cases that ran."""
    passed: int
    failed: int
    errors: int
    review: int
    """Those of the passes that a person should look at."""
    skipped: int
    retrieval: RetrievalSummary | None
    cost_usd: float
    scheduled_children: int
    max_running_children: int
    wall_duration_ms: int
    summed_case_duration_ms: int

    @property
    def rate(self) -> Rate:
        return Rate(self.passed, self.failed, self.errors + self.skipped)


class Report(Totals):
    id: str
    type: EvalType
    scope: str | None
    genre: str | None
    created_at: datetime
    pass_rate: str
    recall: float | None
    eval_runs: list[str]
    cases: list[ReportCase]


def count_cases(cases: Sequence[ReportCase]) -> dict[str, Any]:
    counts = Counter(case.status for case in cases)
    return {
        "total": len(cases),
        "passed": counts[CaseStatus.PASS] + counts[CaseStatus.PASS_REVIEW],
        "failed": counts[CaseStatus.FAIL],
        "errors": counts[CaseStatus.ERROR],
        "review": counts[CaseStatus.PASS_REVIEW],
        "summed_case_duration_ms": sum(case.duration_ms for case in cases),
    }


@dataclass(frozen=True, slots=True)
class CaseChange:
    id: str
    dataset: str
    input: str
    status: CaseStatus | None
    other_status: CaseStatus | None


def changes_between(report: Report, other: Report) -> list[CaseChange]:
    """The cases whose status differs, those that only one report has included."""
    mine, theirs = ({(c.dataset, c.id): c for c in each.cases} for each in (report, other))
    changes = []
    for key, case in (theirs | mine).items():
        status, other_status = (
            side[key].status if key in side else None for side in (mine, theirs)
        )
        if status is not other_status:
            changes.append(CaseChange(case.id, case.dataset, case.input, status, other_status))
    return changes
