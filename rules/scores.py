"""Grades, and the status of a try that follows from them."""

from collections.abc import Sequence
from enum import StrEnum

from rules.values import Text, Value


class TryStatus(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    INCOMPLETE = "incomplete"
    UNGRADED = "ungraded"

    @property
    def decided(self) -> bool:
        return self in (TryStatus.PASSED, TryStatus.FAILED)


class Score(Value):
    """One check's or one criterion's grade for one answer."""

    name: Text
    passed: bool
    reason: Text = ""
    value: float | None = None
    optional: bool = False
    judged: bool = False
    unsure: bool = False
    quotes: tuple[Text, ...] = ()
    """The judge's quotes that were found in the answer."""


def status_of(scores: Sequence[Score]) -> TryStatus:
    required = [score for score in scores if not score.optional]
    if not required:
        return TryStatus.UNGRADED
    return TryStatus.PASSED if all(score.passed for score in required) else TryStatus.FAILED


def needs_review(scores: Sequence[Score]) -> bool:
    """Whether a person should look at an answer although it passed."""
    return any(
        not score.passed or score.unsure or (score.judged and not score.quotes) for score in scores
    )
