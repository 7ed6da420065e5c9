"""What one answer in an eval will likely cost, and the most that it can."""

from llm import tokens
from llm.helpers import Calls, Workload
from llm.messages import Request
from rules.conversation import Question
from rules.errors import invalid
from rules.money import Price
from services.runs import compaction
from services.runs.calls import RESULT_CHARACTERS
from services.runs.endpoint import why_unusable
from services.runs.loop import opening_request
from services.runs.prepared import Prepared
from services.spending.gateway import price_of

ASSUMED_CALL_TOKENS = 60
ASSUMED_RESULT_TOKENS = 800


def first_request(prepared: Prepared, question: Question) -> Request:
    """With the MCP tools as last listed, and before any compaction."""
    return opening_request(prepared, question, prepared.known_tools.values())


def workload(prepared: Prepared, question: Question, usual_answer_tokens: int) -> Workload:
    """The calls to `prepared.model`: none where an app answers. Refused if no eval may ask it."""
    if prepared.endpoint:
        if why := why_unusable(prepared.endpoint, isolated=True):
            raise invalid(why)
        return Workload((), ())
    request = first_request(prepared, question)
    usual = min(usual_answer_tokens, request.settings.max_tokens)
    summaries = _summaries(prepared, question)
    return Workload(
        (*summaries.likely, *_likely(prepared, request, usual)),
        (*summaries.at_most, *_at_most(prepared, request)),
    )


def price(prepared: Prepared, question: Question, usual_answer_tokens: int) -> Price:
    """Specialists included: one is likely asked once, and at most the dearest in every call."""
    own = price_of(prepared.model, workload(prepared, question, usual_answer_tokens))
    if not prepared.specialists:
        return own
    others = [
        price(s.prepared, question, usual_answer_tokens) for s in prepared.specialists.values()
    ]
    most_calls = prepared.delegation.max_calls
    return Price(
        likely=own.likely + sum(p.likely for p in others) // len(others),
        at_most=own.at_most + most_calls * max(p.at_most for p in others),
    )


def _likely(prepared: Prepared, request: Request, usual: int) -> list[Calls]:
    read = tokens.of_request(request, tokens.likely)
    if not prepared.uses_tools or prepared.spec.max_steps == 1:
        return [Calls(1, read, usual)]
    added = ASSUMED_RESULT_TOKENS + sum(
        tokens.likely(s.body) for s in prepared.candidate.temporary_skills
    )
    return [Calls(1, read, ASSUMED_CALL_TOKENS), Calls(1, read + added, usual)]


def _at_most(prepared: Prepared, request: Request) -> list[Calls]:
    """Results can fill the model's context in a few steps, and no request is larger than that."""
    read, written = tokens.of_request(request, tokens.at_most), request.settings.max_tokens
    if not prepared.uses_tools:
        return [Calls(1, read, written)]
    skills = sum(tokens.at_most(skill.body) for skill in prepared.material.skills.values())
    full = max(prepared.model.context_tokens, read + skills + written)
    grown = (
        read + skills + n * (written + RESULT_CHARACTERS) for n in range(1, prepared.spec.max_steps)
    )
    return [Calls(1, read, written), *(Calls(1, min(size, full), written) for size in grown)]


def _summaries(prepared: Prepared, question: Question) -> Workload:
    older, _ = compaction.split(prepared, question)
    requests = [compaction.request_for(prepared, "", p) for p in compaction.pieces(prepared, older)]
    most = compaction.SUMMARY_TOKENS
    return Workload(
        tuple(Calls(1, tokens.of_request(each, tokens.likely), most // 2) for each in requests),
        tuple(Calls(1, tokens.of_request(each, tokens.at_most) + most, most) for each in requests),
    )
