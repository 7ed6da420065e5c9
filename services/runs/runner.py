"""Answers a question as a candidate would, whoever asks."""

from dataclasses import dataclass
from typing import Any

from llm import tokens
from llm.helpers import Calls, Workload
from llm.messages import Request, Turn, Usage
from rules import variables
from rules.conversation import Answer, CallOutcome, Question, RunStatus, ToolCall
from rules.spec import Candidate
from rules.values import digest
from services.spending.gateway import Gateway
from services.spending.profiles import Model, load_model
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Prepared:
    """A candidate with everything loaded that answering needs."""

    candidate: Candidate
    model: Model

    @property
    def fingerprint(self) -> str:
        return digest(self.candidate.stored(), self.model.fingerprint)

    @property
    def reusable(self) -> bool:
        """Whether answers given earlier under the same fingerprint still stand for it."""
        return self.candidate.spec.endpoint is None

    @property
    def uses_tools(self) -> bool:
        spec = self.candidate.spec
        return bool(spec.tools or spec.knowledge or spec.mcp_servers or spec.specialists)


@dataclass(frozen=True, slots=True)
class Isolation:
    """No tool that writes or reaches outside is executed."""

    recording: tuple[ToolCall, ...] = ()
    """The calls of the run that the case came from, whose results are replayed."""


@dataclass(frozen=True, slots=True)
class Answered:
    answer: Answer
    usage: Usage
    status: RunStatus = RunStatus.COMPLETED
    error: str | None = None

    @property
    def unrecorded_calls(self) -> int:
        return sum(call.outcome is CallOutcome.UNRECORDED for call in self.answer.tool_calls)

    def columns(self) -> dict[str, Any]:
        """The fields of its run."""
        return {
            **dict(self.answer),
            "status": self.status,
            "error": self.error,
            "input_tokens": self.usage.input_tokens,
            "output_tokens": self.usage.output_tokens,
        }


def prepare(tx: Tx, candidate: Candidate) -> Prepared:
    return Prepared(candidate, load_model(tx, candidate.spec.model))


def first_request(prepared: Prepared, question: Question) -> Request:
    spec = prepared.candidate.spec
    turns = (*(Turn(m.role, m.content) for m in question.history), Turn("user", question.input))
    return Request(
        variables.fill(spec.instructions, question.variables), turns, spec.model_settings
    )


def workload(prepared: Prepared, question: Question, usual_answer_tokens: int) -> Workload:
    """The calls to `prepared.model` that one answer takes."""
    request = first_request(prepared, question)
    most = request.settings.max_tokens
    likely = Calls(1, tokens.of_request(request, tokens.likely), min(usual_answer_tokens, most))
    return Workload((likely,), (Calls(1, tokens.of_request(request, tokens.at_most), most),))


async def answer(
    prepared: Prepared, question: Question, gateway: Gateway, isolation: Isolation | None = None
) -> Answered:
    """A provider's failure is raised: it is not the agent's."""
    paid = await gateway.call(prepared.model, first_request(prepared, question), repeatable=True)
    result = Answer(output=paid.reply.text, cost=paid.cost, latency_ms=paid.reply.latency_ms)
    return Answered(result, paid.reply.usage or Usage())
