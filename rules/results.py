"""How an eval run grades, and what one of its sides came to."""

from pydantic import Field

from rules.checks import Check
from rules.rates import Rate
from rules.values import Text, Value


class Grading(Value):
    """The dataset's settings when a run began."""

    checks: tuple[Check, ...] = ()
    judge_model: str
    judge_instructions: Text = ""


class SideSummary(Value):
    """Counts are of first tries, one for each case. The cost covers every try."""

    passed: int = 0
    failed: int = 0
    undecided: int = 0
    cost: int = 0
    median_latency_ms: int | None = None
    by_criterion: dict[str, tuple[int, int]] = Field(default_factory=dict)
    """Passed and failed, for each check and criterion."""

    @property
    def rate(self) -> Rate:
        return Rate(self.passed, self.failed, self.undecided)
