"""What a session's attempts say when they are set side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from rules.comparison import Verdict
from rules.scores import TryStatus

_RANKED = (
    Verdict.BETTER,
    Verdict.MIXED,
    Verdict.NO_DIFFERENCE,
    Verdict.INCONCLUSIVE,
    Verdict.WORSE,
)
SHARED_QUESTIONS = 5
STEADYING = (
    "Grade with yes-or-no criteria and not with a scale.",
    "Check length and format with rules and not with the judge.",
    "Add questions until about 30 are held out.",
    "Use a stronger model as the judge.",
)

Tries = Mapping[str, tuple[tuple[TryStatus, ...], tuple[TryStatus, ...]]]
"""One attempt's tries by case: the baseline's and the candidate's."""


@dataclass(frozen=True, slots=True)
class Result:
    """An attempt that has ended. Without a verdict, it found no change or was given up."""

    number: int
    verdict: Verdict | None = None
    fixes: int = 0
    regressions: int = 0
    held_out: int = 0

    @property
    def selectable(self) -> bool:
        return self.verdict in _RANKED

    @property
    def net(self) -> float:
        return (self.fixes - self.regressions) / max(self.held_out, 1)

    @property
    def text(self) -> str:
        if self.verdict is None:
            return f"Attempt {self.number} tested no change."
        counts = f"{self.fixes} fixed and {self.regressions} broken of {self.held_out} questions"
        return f"Attempt {self.number}: {self.verdict.lower().replace('_', ' ')}, with {counts}."


@dataclass(frozen=True, slots=True)
class Noise:
    cases: tuple[str, ...]
    """Those that were graded differently when nothing had changed."""
    compared_attempts: bool
    """Whether any two attempts shared enough questions to be compared."""


def best(results: Sequence[Result]) -> Result | None:
    """By verdict, then by net fixes for each question. Pass rates are on different questions."""
    ranked = [
        (_RANKED.index(r.verdict), -r.net, r.number, r) for r in results if r.verdict in _RANKED
    ]
    return min(ranked)[-1] if ranked else None


def cautions(result: Result, results: Sequence[Result]) -> list[str]:
    """What a person should know before taking an attempt."""
    notes = []
    if result.selectable and result.verdict is not Verdict.BETTER:
        broken = f"It made {result.regressions} of {result.held_out} questions worse."
        notes.append(broken if result.regressions else "It brings no measured gain.")
    if result == best(results) and sum(each.selectable for each in results) > 1:
        notes.append("It is the best of several, and choosing the best flatters its result.")
    return notes


def more_will_hardly_help(results: Sequence[Result]) -> bool:
    """An inconclusive attempt has had its repeat by the time that it ends."""
    last = [result.verdict for result in results[-2:]]
    unchanged = [verdict in (None, Verdict.NO_DIFFERENCE) for verdict in last]
    return last[-1:] == [Verdict.INCONCLUSIVE] or unchanged == [True, True]


def noise(attempts: Sequence[Tries]) -> Noise:
    unsteady = {
        case for tries in attempts for case, sides in tries.items() if any(map(_disagree, sides))
    }
    compared = False
    for one, other in combinations(attempts, 2):
        shared = one.keys() & other.keys()
        if len(shared) >= SHARED_QUESTIONS:
            compared = True
            unsteady |= {
                case for case in shared if _disagree(one[case][0][:1] + other[case][0][:1])
            }
    return Noise(tuple(sorted(unsteady)), compared)


def _disagree(statuses: Sequence[TryStatus]) -> bool:
    return TryStatus.PASSED in statuses and TryStatus.FAILED in statuses
