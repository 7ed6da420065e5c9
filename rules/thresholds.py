"""What a suite demands of an eval run, and its judgement of one."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import Field

from rules.comparison import Comparison, Verdict
from rules.results import SideSummary
from rules.values import Text, Value


class SuiteOutcome(StrEnum):
    PASSES = "passes"
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"


class Threshold(Value):
    allowed_regressions: int = Field(default=0, ge=0, lt=2**31)
    min_pass_rate: float = Field(default=0, ge=0, le=1)

    def looser_than(self, other: "Threshold") -> bool:
        allows_more = self.allowed_regressions > other.allowed_regressions
        return allows_more or self.min_pass_rate < other.min_pass_rate


class Judgement(Value):
    outcome: SuiteOutcome
    reasons: tuple[Text, ...]


@dataclass(frozen=True, slots=True)
class Drift:
    """How a version's answers compare with those that it gave in an earlier run."""

    confirmed_regressions: int
    undecided: int


_Finding = tuple[SuiteOutcome, str]


def inconclusive(reason: str) -> Judgement:
    return Judgement(outcome=SuiteOutcome.INCONCLUSIVE, reasons=(reason,))


def judge(
    threshold: Threshold,
    side: SideSummary,
    against: Comparison | Drift | None,
    undecided_must_pass: int | None = None,
) -> Judgement:
    """`side` is the one under test. It is inconclusive when undecided cases could fail it.

    Without `undecided_must_pass`, any undecided case may be one that must pass.
    """
    if isinstance(against, Comparison) and against.verdict is Verdict.INVALID:
        return inconclusive("The two sides were graded differently.")
    if not side.rate.decided:
        return inconclusive("No case was decided.")
    unknown = side.undecided if undecided_must_pass is None else undecided_must_pass
    findings = [
        *_must_pass(side, unknown),
        _regressions(threshold.allowed_regressions, against),
        _pass_rate(threshold.min_pass_rate, side),
    ]
    found = {outcome for outcome, _ in findings}
    worst_first = (SuiteOutcome.FAILS, SuiteOutcome.INCONCLUSIVE, SuiteOutcome.PASSES)
    worst = next(outcome for outcome in worst_first if outcome in found)
    return Judgement(outcome=worst, reasons=tuple(why for each, why in findings if each is worst))


def _must_pass(side: SideSummary, undecided: int) -> list[_Finding]:
    if side.failed_must_pass:
        return [
            (SuiteOutcome.FAILS, f"{_some(len(side.failed_must_pass), 'must-pass case')} failed.")
        ]
    if undecided:
        why = f"{_some(undecided, 'undecided case')} could hide a must-pass failure."
        return [(SuiteOutcome.INCONCLUSIVE, why)]
    return []


def _regressions(allowed: int, against: Comparison | Drift | None) -> _Finding:
    if against is None:
        return SuiteOutcome.PASSES, "There was nothing earlier to measure regressions against."
    found = against.confirmed_regressions
    counted = f"{_some(found, 'confirmed regression')}, with {allowed:,} allowed"
    if found > allowed:
        return SuiteOutcome.FAILS, f"{counted}."
    if found + against.undecided > allowed:
        more = _some(against.undecided, "undecided case")
        return SuiteOutcome.INCONCLUSIVE, f"{counted}, and {more} could add to that."
    return SuiteOutcome.PASSES, f"{counted}."


def _pass_rate(least: float, side: SideSummary) -> _Finding:
    rate = side.rate
    text = f"{rate}, with {least * 100:g}% required." if least else f"{rate}."
    if rate.passed / rate.total >= least:
        return SuiteOutcome.PASSES, text
    reachable = (rate.passed + rate.undecided) / rate.total >= least
    return SuiteOutcome.INCONCLUSIVE if reachable else SuiteOutcome.FAILS, text


def _some(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
