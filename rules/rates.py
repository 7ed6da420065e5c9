"""Pass rates that keep their denominator, and their 95% intervals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from typing import Self

from rules.scores import TryStatus
from rules.values import Value

_Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Rate:
    """Undecided tries count neither for nor against the rate, and are always shown."""

    passed: int = 0
    failed: int = 0
    undecided: int = 0

    @classmethod
    def of(cls, statuses: Iterable[TryStatus]) -> Self:
        counts = Counter(statuses)
        passed, failed = counts[TryStatus.PASSED], counts[TryStatus.FAILED]
        return cls(passed, failed, counts.total() - passed - failed)

    @property
    def decided(self) -> int:
        return self.passed + self.failed

    @property
    def total(self) -> int:
        return self.decided + self.undecided

    @property
    def share(self) -> float | None:
        """The share of decided tries that passed."""
        return self.passed / self.decided if self.decided else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's interval around `share`."""
        if not self.decided:
            return None
        return _wilson_low(self.passed, self.failed), 1 - _wilson_low(self.failed, self.passed)

    @property
    def text(self) -> str:
        """A percentage appears only when every try was decided."""
        if self.undecided:
            failed = f"{self.failed:,} failed, " if self.failed else ""
            return f"{self.passed:,} passed, {failed}{self.undecided:,} undecided of {self.total:,}"
        counted = f"{self.passed:,} of {self.total:,} passed"
        if not self.total:
            return counted
        # Rounding must not hide the one failure, or the one pass, in a thousand.
        percent = round(100 * self.passed / self.total)
        return f"{counted} ({min(max(percent, int(self.passed > 0)), 100 - (self.failed > 0))}%)"

    def __str__(self) -> str:
        return self.text


class Change(Value):
    """A difference between two pass rates on the same cases, from -1 to 1, with its interval."""

    value: float
    low: float
    high: float
    cases: int


def paired_change(gained: int, lost: int, cases: int) -> Change | None:
    """Bonett and Price's interval, which holds its level with few cases or no differences."""
    if not cases:
        return None
    padded = cases + 2
    centre = (gained - lost) / padded
    margin = _Z_95 * sqrt(((gained + lost + 2) / padded - centre**2) / padded)
    low, high = max(-1, centre - margin), min(1, centre + margin)
    return Change(value=(gained - lost) / cases, low=low, high=high, cases=cases)


def _wilson_low(hits: int, misses: int) -> float:
    if not hits:
        return 0.0
    total = hits + misses
    margin = _Z_95 * sqrt(hits * misses / total + _Z_95**2 / 4)
    return (hits + _Z_95**2 / 2 - margin) / (total + _Z_95**2)
