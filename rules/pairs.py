"""What the tries of two sides say about one case."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import product
from typing import NamedTuple

from rules.scores import TryStatus

CONFIRMING_TRIES = 2
TRIES = 1 + CONFIRMING_TRIES


@dataclass(frozen=True, slots=True)
class Pair:
    """One case's tries on both sides, in the order of asking. A missing try is undecided."""

    case: str
    baseline: tuple[TryStatus, ...]
    candidate: tuple[TryStatus, ...]
    must_pass: bool = False
    keep_working: bool = False
    tags: tuple[str, ...] = ()
    reviewed: bool = True
    from_failure: bool = False


class Outcome(StrEnum):
    UNCHANGED_PASS = "unchanged_pass"
    UNCHANGED_FAIL = "unchanged_fail"
    CONFIRMED_FIX = "confirmed_fix"
    UNCONFIRMED_FIX = "unconfirmed_fix"
    CONFIRMED_REGRESSION = "confirmed_regression"
    UNCONFIRMED_REGRESSION = "unconfirmed_regression"
    UNDECIDED = "undecided"


class Reading(NamedTuple):
    """A case's outcome, and the range of its difference over all that undecided tries could be.

    The difference is the candidate's passes minus the baseline's, or 0 if the first tries agree.
    """

    outcome: Outcome
    lowest: int
    highest: int
    first_baseline: TryStatus
    first_candidate: TryStatus

    @property
    def certain(self) -> int:
        """The possible difference that is nearest to none."""
        return min(max(0, self.lowest), self.highest)


def first_tries_differ(baseline: TryStatus, candidate: TryStatus) -> bool:
    """Whether the case must be asked again on both sides."""
    return baseline.decided and candidate.decided and baseline != candidate


def outcome(pair: Pair) -> Outcome:
    return read(pair).outcome


def read(pair: Pair) -> Reading:
    return _read(pair.baseline[:TRIES], pair.candidate[:TRIES])


@cache
def _read(baseline: tuple[TryStatus, ...], candidate: tuple[TryStatus, ...]) -> Reading:
    missing = (TryStatus.INCOMPLETE,) * TRIES
    baseline, candidate = (baseline + missing)[:TRIES], (candidate + missing)[:TRIES]
    possible = [
        sum(after) - sum(before) if before[0] != after[0] else 0
        for before, after in product(_completions(baseline), _completions(candidate))
    ]
    found = _outcome(baseline, candidate)
    return Reading(found, min(possible), max(possible), baseline[0], candidate[0])


def _completions(tries: tuple[TryStatus, ...]) -> list[tuple[int, ...]]:
    known = {TryStatus.PASSED: (1,), TryStatus.FAILED: (0,)}
    return list(product(*(known.get(status, (0, 1)) for status in tries)))


def _outcome(baseline: tuple[TryStatus, ...], candidate: tuple[TryStatus, ...]) -> Outcome:
    passes_now = candidate[0] == TryStatus.PASSED
    if baseline[0] == candidate[0] and baseline[0].decided:
        return Outcome.UNCHANGED_PASS if passes_now else Outcome.UNCHANGED_FAIL
    if not all(status.decided for status in baseline + candidate):
        return Outcome.UNDECIDED
    if len(set(baseline)) == len(set(candidate)) == 1:
        return Outcome.CONFIRMED_FIX if passes_now else Outcome.CONFIRMED_REGRESSION
    return Outcome.UNCONFIRMED_FIX if passes_now else Outcome.UNCONFIRMED_REGRESSION
