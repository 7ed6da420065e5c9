"""A test question and what its answer must satisfy."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field, field_validator

from rules.checks import MAX_CHECKS, Check
from rules.conversation import Question, ToolCall
from rules.values import JsonObject, Text, Value

MAX_TAGS = 100
MAX_TAG = 200
MAX_EXPECTED = 200


class Split(StrEnum):
    TRAIN = "train"
    HELD_OUT = "held_out"


class ExpectedCall(Value):
    name: Text
    arguments: JsonObject = Field(default_factory=dict)
    """The arguments that must be present with these values; others may be there too."""


class ExpectedToolCalls(Value):
    calls: tuple[ExpectedCall, ...] = Field(max_length=MAX_EXPECTED)
    order: Literal["any_order", "in_order", "exact"] = "any_order"


class CaseContent(Question):
    reference_answer: Text | None = None
    counter_example: Text | None = None
    expected_tool_calls: ExpectedToolCalls | None = None
    expected_documents: tuple[Text, ...] = Field(default=(), max_length=MAX_EXPECTED)
    checks: tuple[Check, ...] = Field(default=(), max_length=MAX_CHECKS)
    tags: tuple[Annotated[Text, Field(max_length=MAX_TAG)], ...] = Field(
        default=(), max_length=MAX_TAGS
    )
    note: Text | None = None
    must_pass: bool = False
    recording: tuple[ToolCall, ...] = ()
    """The calls of the run that it came from, which answer the tools that an eval may not run."""

    @field_validator("input")
    @classmethod
    def _asks_something(cls, text: str) -> str:
        if text.isspace():
            raise ValueError("is empty")
        return text

    @field_validator("tags")
    @classmethod
    def _distinct_tags(cls, tags: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, tags))))

    @field_validator("reference_answer", "counter_example", "note")
    @classmethod
    def _blank_is_absent(cls, text: str | None) -> str | None:
        """A file cannot tell the two apart."""
        return text if text and not text.isspace() else None


class CaseRecord(Value):
    """A case as a file holds it."""

    id: Text | None = Field(default=None, max_length=200)
    content: CaseContent
    split: Split | None = None
    keep_working: bool | None = None
