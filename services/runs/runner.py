"""Answers a question as a candidate would, whoever asks."""

from dataclasses import dataclass
from typing import Any

from llm.messages import Request, Turn, Usage
from rules import variables
from rules.conversation import Answer, Question, RunStatus
from rules.spec import Candidate
from services.spending.gateway import Gateway
from services.spending.profiles import Model, load_model
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Prepared:
    """A candidate with everything loaded that answering needs."""

    candidate: Candidate
    model: Model


@dataclass(frozen=True, slots=True)
class Answered:
    answer: Answer
    usage: Usage
    status: RunStatus = RunStatus.COMPLETED
    error: str | None = None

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


async def answer(prepared: Prepared, question: Question, gateway: Gateway) -> Answered:
    """A provider's failure is raised: it is not the agent's."""
    paid = await gateway.call(prepared.model, first_request(prepared, question), repeatable=True)
    result = Answer(output=paid.reply.text, cost=paid.cost, latency_ms=paid.reply.latency_ms)
    return Answered(result, paid.reply.usage or Usage())
