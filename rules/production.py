"""How a version does in production, with 95% intervals, and how that compares with another."""

from dataclasses import dataclass
from math import hypot, sqrt
from statistics import NormalDist

from rules.rates import Rate

_Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @property
    def value(self) -> float:
        return self.count / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return Rate(self.count, self.total - self.count).interval or (0, 1)


@dataclass(frozen=True, slots=True)
class Mean:
    count: int
    value: float
    interval: tuple[float, float] | None


@dataclass(frozen=True, slots=True)
class Shift:
    """One share minus another."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Figures:
    version: int
    runs: int
    rated_down: Share
    failed: Share
    cost: Mean | None
    latency_ms: Mean | None


@dataclass(frozen=True, slots=True)
class Performance:
    figures: Figures
    before: Figures | None

    @property
    def rated_down_change(self) -> Shift | None:
        return shift(self.before.rated_down, self.figures.rated_down) if self.before else None

    @property
    def failed_change(self) -> Shift | None:
        return shift(self.before.failed, self.figures.failed) if self.before else None

    @property
    def summary(self) -> str:
        own = self.figures
        counts = (
            f"{own.rated_down.count:,} rated down and {own.failed.count:,} failed of {own.runs:,}"
        )
        if self.before is None:
            return f"{counts}."
        changes = {"are rated down": self.rated_down_change, "fail": self.failed_change}
        proven = [
            f"{'more' if change.low > 0 else 'fewer'} {what}"
            for what, change in changes.items()
            if change and (change.low > 0 or change.high < 0)
        ]
        found = " and ".join(proven) or "no difference is proven"
        return f"{counts}. Against v{self.before.version}, {found}."


def mean(count: int, total: float, squares: float) -> Mean | None:
    """Of amounts that cannot be negative, from their sum and the sum of their squares."""
    if not count:
        return None
    value = total / count
    if count == 1:
        return Mean(count, value, None)
    margin = _t_95(count - 1) * sqrt(max(squares - total * value, 0) / (count - 1) / count)
    return Mean(count, value, (max(value - margin, 0), value + margin))


def shift(old: Share, new: Share) -> Shift:
    """Newcombe's interval, which is built from the two Wilson intervals."""
    (old_low, old_high), (new_low, new_high) = old.interval, new.interval
    value = new.value - old.value
    below = hypot(new.value - new_low, old_high - old.value)
    above = hypot(new_high - new.value, old.value - old_low)
    return Shift(value, value - below, value + above)


def _t_95(degrees: int) -> float:
    """Student's quantile: tabled where it is steep, and within 1% by its expansion beyond."""
    steep = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571, 6: 2.447, 7: 2.365}
    return steep.get(degrees) or _Z_95 + (_Z_95**3 + _Z_95) / (4 * (degrees - 1))
