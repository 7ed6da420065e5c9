"""What was asked and what was answered."""

from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, field_validator

from rules.values import JsonObject, Text, Value

Count = Annotated[int, Field(ge=0, lt=2**31)]


class RunStatus(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    BUDGET_EXCEEDED = "budget_exceeded"
    GUARDRAIL_BLOCKED = "guardrail_blocked"
    AWAITING_APPROVAL = "awaiting_approval"
    CANCELLED = "cancelled"
    RUNNING = "running"
    AWAITING_TOOL_RESULTS = "awaiting_tool_results"


UNFINISHED = (RunStatus.RUNNING, RunStatus.AWAITING_APPROVAL, RunStatus.AWAITING_TOOL_RESULTS)


class RunSource(StrEnum):
    PRODUCTION = "production"
    TEST = "test"
    EVAL = "eval"
    HELPER = "helper"
    DELEGATE = "delegate"


class Thumb(StrEnum):
    UP = "up"
    DOWN = "down"


class Message(Value):
    """An earlier turn of a conversation."""

    role: Literal["user", "assistant"]
    content: Text


class CallOutcome(StrEnum):
    EXECUTED = "executed"
    FAILED = "failed"
    REPLAYED = "replayed"
    """In an eval: answered from the recording."""
    UNRECORDED = "unrecorded"
    """In an eval: intended and not executed, and the recording lacks it."""
    DENIED = "denied"
    PENDING = "pending"
    """It waits for a person, or for the app that implements the tool."""


class ToolCall(Value):
    name: Text
    """The tool's own name, so that an override breaks no check and no recording."""
    arguments: JsonObject = Field(default_factory=dict)
    result: Text | None = None
    outcome: CallOutcome = CallOutcome.EXECUTED
    specialist: Text | None = None
    """The specialist that made the call, if the agent itself did not."""


class Passage(Value):
    """A search result that the agent saw, in order of rank."""

    document: Text = ""
    text: Text = ""


class Question(Value):
    input: Text = Field(min_length=1)
    history: tuple[Message, ...] = ()
    variables: dict[Text, Text] = Field(default_factory=dict)


class Answer(Value):
    """An agent's answer, as checks and the judge see it."""

    output: Text = ""
    tool_calls: tuple[ToolCall, ...] = ()
    passages: tuple[Passage, ...] = ()
    cost: int = 0
    """In the unit of `rules.money`."""
    latency_ms: int = 0


class Report(Value):
    """What an app tells about an answer, beside its text."""

    error: Text | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    passages: tuple[Passage, ...] = ()
    skills: tuple[Text, ...] = ()
    context_files: tuple[Text, ...] = ()
    input_tokens: Count = 0
    output_tokens: Count = 0
    cost_usd: Annotated[Decimal, Field(ge=0, le=100_000)] | None = None


class RunRecord(Question, Report):
    """A run that happened elsewhere, from a file or an app."""

    id: Text | None = Field(default=None, max_length=200)
    output: Text | None = None
    status: RunStatus = RunStatus.COMPLETED
    rating: Thumb | None = None
    comment: Text | None = None
    user: Text | None = Field(default=None, max_length=200)
    created_at: AwareDatetime | None = None
    conversation: Text | None = Field(default=None, max_length=200)
    version: int | None = Field(default=None, gt=0, lt=2**31)
    trace_id: Text | None = Field(default=None, max_length=200)
    latency_ms: Count | None = None

    @field_validator("status")
    @classmethod
    def _not_under_way(cls, status: RunStatus) -> RunStatus:
        if status is RunStatus.RUNNING:
            raise ValueError("record a run once it has stopped")
        return status


class RunBatch(Value):
    runs: tuple[RunRecord, ...] = Field(max_length=10_000)
