"""What holds for all cases of a dataset."""

from pydantic import Field

from rules.checks import MAX_CHECKS, Check
from rules.values import Name, Text, Value

MAX_HELPER_INSTRUCTIONS = 20_000


class DatasetSettings(Value):
    checks: tuple[Check, ...] = Field(default=(), max_length=MAX_CHECKS)
    """Added to every case."""
    judge_model: Name | None = None
    judge_instructions: Text = Field(default="", max_length=MAX_HELPER_INSTRUCTIONS)
    improver_model: Name | None = None
    """Like `judge_model`, a model profile; None means the agent's."""
    improver_instructions: Text = Field(default="", max_length=MAX_HELPER_INSTRUCTIONS)
    case_writer_model: Name | None = None
    case_writer_instructions: Text = Field(default="", max_length=MAX_HELPER_INSTRUCTIONS)
    held_out_share: float = Field(default=0.5, gt=0, lt=1)
    keep_working_share: float | None = Field(default=None, gt=0, lt=1)
    """The share of production that is fine. None means as the agent's recent runs show it."""

    @property
    def models(self) -> list[str]:
        return list(filter(None, (self.judge_model, self.improver_model, self.case_writer_model)))
