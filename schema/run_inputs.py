"""Questions and runs, as an app sends them."""

from dataclasses import is_dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

import strawberry
from strawberry.scalars import JSON

import schema.runs  # noqa: F401  # It declares the enums.
from rules.conversation import RunStatus, Thumb
from schema.views import field, optional


@strawberry.input(description="An earlier turn of a conversation.")
class MessageInput:
    role: str = field("`user` or `assistant`.")
    content: str = field("What was said.")


@strawberry.input(description="A call that an agent made.")
class ToolCallInput:
    name: str = field("The tool's own name.")
    arguments: JSON | None = optional("An object.")
    result: str | None = optional("What it answered. Evals replay it.")


@strawberry.input(description="A search result that an agent saw.")
class PassageInput:
    document: str = field("The document that it is from.", default="")
    text: str = field("Its text.")


@strawberry.input(description="One answer that an app gave.")
class RunInput:
    id: str | None = optional("The app's id for it. A run with a known id is not added again.")
    trace_id: str | None = optional("The id of its trace, by which it can be rated too.")
    input: str = field("The question.")
    output: str | None = optional("The answer.")
    status: RunStatus = field("How it ended.", default=RunStatus.COMPLETED)
    error: str | None = optional("What went wrong.")
    rating: Thumb | None = optional("What the user thought of it.")
    comment: str | None = optional("Why.")
    user: str | None = optional("The app's name for who asked.")
    conversation: str | None = optional("The app's name for the conversation.")
    created_at: datetime | None = optional("When it ran, with a time zone. By default now.")
    version: int | None = optional("The version that answered.")
    history: list[MessageInput] | None = optional("The turns before the question.")
    variables: JSON | None = optional("An object with a text for each variable.")
    tool_calls: list[ToolCallInput] | None = optional("The calls that it made, in order.")
    passages: list[PassageInput] | None = optional("What its searches found.")
    skills: list[str] | None = optional("The names of the skills that it loaded.")
    context_files: list[str] | None = optional("The names of the context files in its prompt.")
    input_tokens: int | None = optional("Tokens read.")
    output_tokens: int | None = optional("Tokens written.")
    cost_usd: Decimal | None = optional("Shown in the ledger, and counted against no budget.")
    latency_ms: int | None = optional("Time spent on answering.")


def stated(value: object) -> Any:
    """An input as plain data, where null means the same as leaving a field out."""
    if isinstance(value, list):
        return [stated(item) for item in value]
    if not is_dataclass(value):
        return value
    absent = (None, strawberry.UNSET)
    items = vars(value).items()
    return {name: stated(item) for name, item in items if not any(item is x for x in absent)}
