"""How an eval run goes and grades, and what one of its sides came to."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from pydantic import Field

from rules.checks import Check
from rules.rates import Rate
from rules.scores import Score
from rules.values import Text, Value

DEFAULT_CONCURRENCY = 16
MAX_CONCURRENCY = 1024


class RunOptions(Value):
    concurrency: int = Field(default=DEFAULT_CONCURRENCY, ge=1, le=MAX_CONCURRENCY)
    timeout: float | None = Field(default=None, gt=0, le=86_400)
    """Seconds for one case, its grading and retries included."""
    fail_fast: bool = False
    """Begin no further case once one did not pass."""


class Grading(Value):
    """The dataset's settings when a run began."""

    checks: tuple[Check, ...] = ()
    judge_model: str | None
    """None for retrieval cases, which no judge sees."""
    judge_instructions: Text = ""


class RetrievalSummary(Value):
    """Means over the decided cases that expect documents."""

    cases: int
    hit_rate: float
    recall: float
    mean_reciprocal_rank: float


class SideSummary(Value):
    """Rates are of first tries, one for each case. The rest covers every try."""

    passed: int = 0
    failed: int = 0
    undecided: int = 0
    cost: int = 0
    answer_cost: int | None = None
    """The mean over its first answers, without grading."""
    median_latency_ms: int | None = None
    by_criterion: dict[str, tuple[int, int]] = Field(default_factory=dict)
    """Passed and failed, for each check and criterion."""
    failed_must_pass: tuple[str, ...] = ()
    reused: int = 0
    intended_calls: int = 0
    unrecorded_calls: int = 0
    retrieval: RetrievalSummary | None = None

    @property
    def rate(self) -> Rate:
        return Rate(self.passed, self.failed, self.undecided)


class Stability(Value):
    """How much moved between two answers to each case."""

    cases: int
    undecided: int
    answers_changed: int
    unsteady: tuple[str, ...]
    """The cases that passed once and failed once."""

    @property
    def grades_changed(self) -> int:
        return len(self.unsteady)

    @property
    def summary(self) -> str:
        decided = self.cases - self.undecided
        left = f"; {self.undecided:,} more stayed undecided" if self.undecided else ""
        return (
            f"Asked twice, {self.answers_changed:,} of {decided:,} answers changed their wording "
            f"and {self.grades_changed:,} their grade{left}."
        )


def retrieval_summary(graded: Iterable[dict[str, float | None]]) -> RetrievalSummary | None:
    """From the values of `hit`, `recall` and `rank`, for each case that expects documents."""
    cases = list(graded)
    if not cases:
        return None
    return RetrievalSummary(
        cases=len(cases),
        hit_rate=fmean(case["hit"] or 0 for case in cases),
        recall=fmean(case["recall"] or 0 for case in cases),
        mean_reciprocal_rank=fmean(1 / rank if (rank := case["rank"]) else 0 for case in cases),
    )


def retrieval_values(scores: Sequence[Score]) -> dict[str, float | None]:
    names = ("hit", "recall", "rank")
    return {score.name: score.value for score in scores if score.name in names and not score.judged}


def pooled(summaries: Sequence[RetrievalSummary]) -> RetrievalSummary | None:
    if not summaries:
        return None
    weights = [each.cases for each in summaries]
    names = ("hit_rate", "recall", "mean_reciprocal_rank")
    means = {name: fmean([getattr(each, name) for each in summaries], weights) for name in names}
    return RetrievalSummary(cases=sum(weights), **means)
