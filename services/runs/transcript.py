"""What has happened in a run so far. It can be stored, and carried on by another process."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from llm.messages import ToolRequest, Turn, Usage
from rules.conversation import Answer, CallOutcome, Passage, RunStatus, ToolCall
from rules.values import storable
from services.spending.gateway import Paid


class Wait(StrEnum):
    APPROVAL = "approval"
    APP = "app"


@dataclass(slots=True)
class Call:
    id: str
    request: ToolRequest
    key: str
    name: str
    arguments: dict[str, Any] = field(default_factory=dict)
    outcome: CallOutcome = CallOutcome.PENDING
    result: str | None = None
    waits_for: Wait | None = None
    approved: bool = False
    started: bool = False
    inner: "Transcript | None" = None
    """The specialist's own run."""

    def end(self, outcome: CallOutcome, result: str) -> None:
        self.outcome, self.result, self.waits_for = outcome, storable(result), None


@dataclass(slots=True)
class Step:
    """A reply that asked for tools."""

    turn: Turn
    calls: list[Call]

    def turns(self) -> list[Turn]:
        results = (Turn("tool", call.result or "", answers=call.request) for call in self.calls)
        return [self.turn, *results]


@dataclass(slots=True)
class Transcript:
    """Cost, tokens and passages are the agent's own. `Answered` adds those of its specialists."""

    agent_id: str = ""
    version: int | None = None
    specialist: str | None = None
    status: RunStatus = RunStatus.RUNNING
    output: str = ""
    error: str | None = None
    summary: str | None = None
    """What stands for the older turns of a long conversation."""
    steps: list[Step] = field(default_factory=list)
    handed_over: bool = False
    """Whether the question was sent to the agent's endpoint."""
    reported_calls: tuple[ToolCall, ...] = ()
    passages: list[Passage] = field(default_factory=list)
    searches: list[tuple[list[str], str, bool]] = field(default_factory=list)
    """The knowledge bases, the query, and whether anything relevant was found."""
    skills: list[str] = field(default_factory=list)
    context_files: list[str] = field(default_factory=list)
    cost: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0

    def pay(self, paid: Paid) -> None:
        self.cost += paid.cost
        self.latency_ms += paid.reply.latency_ms
        if usage := paid.reply.usage:
            self.input_tokens += usage.input_tokens
            self.output_tokens += usage.output_tokens

    def end(self, status: RunStatus, output: str = "", error: str | None = None) -> None:
        self.status, self.output, self.error = status, output, error

    def calls(self) -> Iterator[tuple["Transcript", Call]]:
        """Its calls and its specialists', in order, each with who made it."""
        for step in self.steps:
            for call in step.calls:
                yield self, call
                if call.inner:
                    yield from call.inner.calls()

    def waiting(self, wait: Wait) -> list[Call]:
        return [call for _, call in self.calls() if call.waits_for is wait]

    def family(self) -> list["Transcript"]:
        return [self, *(call.inner for _, call in self.calls() if call.inner)]

    def stored(self) -> dict[str, Any]:
        return dict(_adapter().dump_python(self, mode="json"))

    @staticmethod
    def restored(data: dict[str, Any]) -> "Transcript":
        return _adapter().validate_python(data)


@cache
def _adapter() -> TypeAdapter[Transcript]:
    return TypeAdapter(Transcript)


@dataclass(frozen=True, slots=True)
class Answered:
    answer: Answer
    usage: Usage
    status: RunStatus = RunStatus.COMPLETED
    error: str | None = None
    skills: list[str] | None = None
    context_files: list[str] | None = None

    @staticmethod
    def of(transcript: Transcript) -> "Answered":
        family = transcript.family()
        answer = Answer(
            output=transcript.output,
            tool_calls=tuple(_tool_calls(transcript, family)),
            passages=tuple(passage for each in family for passage in each.passages),
            cost=sum(each.cost for each in family),
            latency_ms=transcript.latency_ms,
        )
        usage = Usage(sum(t.input_tokens for t in family), sum(t.output_tokens for t in family))
        read = list(transcript.skills) or None, transcript.context_files or None
        return Answered(answer, usage, transcript.status, transcript.error, *read)

    @property
    def unrecorded_calls(self) -> int:
        return sum(call.outcome is CallOutcome.UNRECORDED for call in self.answer.tool_calls)

    def columns(self) -> dict[str, Any]:
        """The fields of its run."""
        return {
            **dict(self.answer),
            "status": self.status,
            "error": self.error,
            "skills": self.skills,
            "context_files": self.context_files,
            "input_tokens": self.usage.input_tokens,
            "output_tokens": self.usage.output_tokens,
        }


def _tool_calls(root: Transcript, family: list[Transcript]) -> Iterator[ToolCall]:
    def specialist(maker: Transcript) -> str | None:
        return None if maker is root else maker.specialist

    for maker, call in root.calls():
        yield ToolCall(
            name=call.name,
            arguments=call.arguments,
            result=call.result,
            outcome=call.outcome,
            specialist=specialist(maker),
        )
    for maker in family:
        for reported in maker.reported_calls:
            yield reported.model_copy(update={"specialist": specialist(maker)})
