"""What one answer in an eval will likely cost, and what a run sets aside for it.

The sum over a run's answers becomes its budget, so the run can never cost more than that.
"""

from collections.abc import Iterator

from llm import tokens
from llm.helpers import Calls, Workload
from llm.messages import Request
from rules.capabilities import KnowledgeSearch
from rules.cases import CaseContent
from rules.conversation import Question
from rules.errors import invalid
from rules.knowledge import SearchSettings
from rules.money import Price
from services.runs import compaction
from services.runs.calls import RESULT_CHARACTERS
from services.runs.endpoint import why_unusable
from services.runs.loop import opening_request
from services.runs.prepared import Prepared
from services.spending.gateway import price_of

ASSUMED_CALL_TOKENS = 60
ASSUMED_RESULT_TOKENS = 800
BYTES_PER_TOKEN = 4
_NOTE_BYTES = 100
"""What stands for a result that no recording has, or the heading of a passage."""


def price(prepared: Prepared, question: CaseContent, usual_answer_tokens: int) -> Price:
    """Specialists included: one is likely asked once, and at most the dearest in every call."""
    own = price_of(prepared.model, _workload(prepared, question, usual_answer_tokens))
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


def result_tokens(prepared: Prepared, case: CaseContent) -> int:
    """The largest result of one tool call, skills aside. In an eval all are known beforehand."""
    return min(max(_result_sizes(prepared, case)), RESULT_CHARACTERS) // BYTES_PER_TOKEN


def _workload(prepared: Prepared, question: CaseContent, usual_answer_tokens: int) -> Workload:
    """The calls to `prepared.model`: none where an app answers. Refused if no eval may ask it."""
    if prepared.endpoint:
        if why := why_unusable(prepared.endpoint, isolated=True):
            raise invalid(why)
        return Workload((), ())
    request = opening_request(prepared, question, prepared.known_tools.values())
    usual = min(usual_answer_tokens, request.settings.max_tokens)
    summaries = _summaries(prepared, question)
    return Workload(
        (*summaries.likely, *_likely(prepared, request, usual)),
        (*summaries.at_most, *_at_most(prepared, request, question)),
    )


def _likely(prepared: Prepared, request: Request, usual: int) -> list[Calls]:
    read = tokens.of_request(request, tokens.likely)
    if not prepared.uses_tools or prepared.spec.max_steps == 1:
        return [Calls(1, read, usual)]
    added = ASSUMED_RESULT_TOKENS + sum(
        tokens.likely(s.body) for s in prepared.candidate.temporary_skills
    )
    return [Calls(1, read, ASSUMED_CALL_TOKENS), Calls(1, read + added, usual)]


def _at_most(prepared: Prepared, request: Request, case: CaseContent) -> list[Calls]:
    """Every step calls the tool with the largest result, and two replies reach `max_tokens`.

    The last request is counted in bytes, since it has to reserve that much before it starts.
    """
    read, written = tokens.of_request(request, tokens.at_most), request.settings.max_tokens
    steps = prepared.spec.max_steps - 1
    if not (prepared.uses_tools and steps):
        return [Calls(1, read, written)]
    skills = sum(tokens.likely(skill.body) for skill in prepared.material.skills.values())
    call = min(ASSUMED_CALL_TOKENS, written)
    growth = call + result_tokens(prepared, case)
    added = [skills + n * growth for n in range(1, steps + 1)]
    full = prepared.model.context_tokens
    return [
        Calls(1, read, written),
        *(Calls(1, read + min(size, full), call) for size in added[:-1]),
        Calls(1, read + min(added[-1], full) * BYTES_PER_TOKEN, written),
    ]


def _result_sizes(prepared: Prepared, case: CaseContent) -> Iterator[int]:
    """In bytes, if passages are plain ASCII."""
    yield _NOTE_BYTES
    yield from (tokens.at_most(call.result or "") for call in case.recording)
    if prepared.specialists:
        yield ASSUMED_RESULT_TOKENS * BYTES_PER_TOKEN
    if prepared.searchable:
        bases = [source.settings for source in prepared.searchable.sources] or [SearchSettings()]
        search = prepared.spec.capabilities.knowledge_search or KnowledgeSearch()
        yield search.limit * (max(base.passage_characters for base in bases) + _NOTE_BYTES)


def _summaries(prepared: Prepared, question: Question) -> Workload:
    older, _ = compaction.split(prepared, question)
    requests = [compaction.request_for(prepared, "", p) for p in compaction.pieces(prepared, older)]
    most = compaction.SUMMARY_TOKENS
    return Workload(
        tuple(Calls(1, tokens.of_request(each, tokens.likely), most // 2) for each in requests),
        tuple(Calls(1, tokens.of_request(each, tokens.at_most) + most, most) for each in requests),
    )
