"""The judge: one call grades an answer on all that a case asks of it."""

from functools import partial
from typing import Any

from pydantic import StrictBool, StrictInt

from llm import tokens
from llm.helpers import Ask, Calls, Workload
from llm.helpers import judge_prompt as prompt
from llm.helpers.judge_material import MAX_SEEN_BYTES, Material, TooLong, material
from llm.helpers.judge_prompt import Point
from llm.helpers.structured import REPAIR_TOKENS, UnusableReply, ask_structured
from rules.cases import CaseContent
from rules.checks import Criterion, Equals
from rules.conversation import Answer
from rules.quotes import MAX_QUOTE_LENGTH, find_quote
from rules.scores import Score
from rules.values import Text, Value

PROMPT_VERSION = 1
"""Raise it with any change to the wording or the schema: earlier grades are then not comparable."""

DEFAULT_CONTEXT_TOKENS = 32_000
_LIKELY_TOKENS_PER_GRADE = 120
_FEWEST_BYTES_PER_TOKEN = 3
_MOST_BYTES_PER_TOKEN = 8


class JudgeError(Exception):
    """There is no grade. That is neither a pass nor the agent's failure."""


class _Grade(Value):
    quote: Text | None = None
    reason: Text = ""
    verdict: StrictInt | Text
    unsure: StrictBool = False


def needs_judge(case: CaseContent) -> bool:
    return bool(_points(case))


async def grade(
    case: CaseContent,
    answer: Answer,
    ask: Ask,
    guidance: str = "",
    context_tokens: int = DEFAULT_CONTEXT_TOKENS,
) -> list[Score]:
    """A score for each criterion, then for the reference answer and the counter-example.

    Scores are unsure if the material had to be shortened. Raises `JudgeError`.
    """
    points = _points(case)
    if not points:
        return []
    try:
        read = material(case, answer, _room(points, guidance, context_tokens))
        request = prompt.request(points, read.text, guidance, context_tokens)
        return await ask_structured(ask, request, partial(_scores, points, answer, read))
    except TooLong:
        raise JudgeError("The case and its answer do not fit the judge's context.") from None
    except UnusableReply as problem:
        raise JudgeError(f"The judge was asked twice, and its reply {problem}.") from None


def workload(
    case: CaseContent,
    answer_tokens_likely: int,
    answer_tokens_at_most: int,
    guidance: str = "",
    context_tokens: int = DEFAULT_CONTEXT_TOKENS,
    *,
    uses_tools: bool = True,
) -> Workload:
    """The calls that grade one answer. Without tools or passages, the bound is much lower."""
    points = _points(case)
    if not points:
        return Workload((), ())
    room = _room(points, guidance, context_tokens)
    try:
        known = material(case, Answer(), room)
    except TooLong:
        return Workload((), ())
    request = prompt.request(points, known.text, guidance, context_tokens)
    limit, spare = request.settings.max_tokens, room - tokens.at_most(known.text)
    likely = tokens.of_request(request, tokens.likely) + min(answer_tokens_likely, room // 4)
    unknown = answer_tokens_at_most * _MOST_BYTES_PER_TOKEN + MAX_SEEN_BYTES * uses_tools
    at_most = tokens.of_request(request, tokens.at_most)
    at_most += spare if known.shortened else min(unknown, spare)
    return Workload(
        likely=(Calls(1, likely, min(limit, _LIKELY_TOKENS_PER_GRADE * len(points))),),
        at_most=(Calls(1, at_most, limit), Calls(1, at_most + REPAIR_TOKENS, limit)),
    )


def _points(case: CaseContent) -> dict[str, Point]:
    """By their keys in the reply. Names would not do as keys: they can repeat, or be any text."""
    points = [prompt.criterion(check) for check in case.checks if isinstance(check, Criterion)]
    decided = any(isinstance(check, Equals) and not check.optional for check in case.checks)
    if case.reference_answer and not decided:
        points.append(prompt.REFERENCE_ANSWER)
    if case.counter_example:
        points.append(prompt.COUNTER_EXAMPLE)
    return {f"grade_{number}": point for number, point in enumerate(points, 1)}


def _room(points: dict[str, Point], guidance: str, context_tokens: int) -> int:
    """The bytes that the context leaves for the material."""
    frame = prompt.request(points, "", guidance, context_tokens)
    taken = tokens.of_request(frame, tokens.likely) + frame.settings.max_tokens + REPAIR_TOKENS
    return (context_tokens - taken) * _FEWEST_BYTES_PER_TOKEN


def _scores(points: dict[str, Point], answer: Answer, read: Material, reply: Any) -> list[Score]:
    if not isinstance(reply, dict) or reply.keys() != points.keys():
        raise UnusableReply(f"did not have exactly the keys {', '.join(points)}")
    return [
        _score(point, _Grade.model_validate(reply[key]), answer, read.shortened)
        for key, point in points.items()
    ]


def _score(point: Point, given: _Grade, answer: Answer, shortened: bool) -> Score:
    if given.verdict not in point.verdicts:
        raise UnusableReply(f"gave a verdict other than {' or '.join(map(str, point.verdicts))}")
    quote = find_quote(given.quote, answer.output) if given.quote else None
    return Score(
        name=point.name,
        passed=given.verdict in point.passing,
        reason=given.reason,
        value=given.verdict if isinstance(given.verdict, int) else None,
        optional=point.optional,
        judged=True,
        unsure=given.unsure or shortened,
        quotes=(quote,) if quote and len(quote) <= MAX_QUOTE_LENGTH else (),
    )
