"""What the judge reads: one JSON object, so that no text inside it can pose as anything else."""

import json
from dataclasses import dataclass
from typing import Any

from llm import tokens
from rules.cases import CaseContent
from rules.conversation import Answer
from rules.redaction import redact, redact_json

MAX_SEEN_BYTES = 64_000
"""Of tool results and passages. It bounds the price of a grade before the answer is known."""

_SHORTEST = 40


class TooLong(Exception):
    """Even with every text shortened, the material does not fit."""


@dataclass(frozen=True, slots=True)
class Material:
    text: str
    shortened: bool


def material(case: CaseContent, answer: Answer, room: int) -> Material:
    """At most `room` bytes. What the agent saw gives way first, then the longest other texts."""
    seen = _seen(answer)
    exchange = _exchange(case, answer)
    spare = max(room - _size(exchange), room // 3)
    seen_part = _fitted(seen, min(spare, MAX_SEEN_BYTES))
    exchange_part = _fitted(exchange, room - _size(seen_part))
    whole = seen_part is seen and exchange_part is exchange
    return Material(encoded(seen_part | exchange_part), shortened=not whole)


def _exchange(case: CaseContent, answer: Answer) -> dict[str, Any]:
    given = {
        "variables": redact_json(case.variables),
        "earlier_messages": [{turn.role: redact(turn.content)} for turn in case.history],
        "question": redact(case.input),
        "answer": redact(answer.output),
        "reference_answer": redact(case.reference_answer or ""),
        "counter_example": redact(case.counter_example or ""),
    }
    return {key: value for key, value in given.items() if value or key == "answer"}


def _seen(answer: Answer) -> dict[str, Any]:
    calls = [
        {
            "name": call.name,
            "arguments": json.dumps(redact_json(call.arguments), ensure_ascii=False),
            "result": call.result and redact(call.result),
        }
        for call in answer.tool_calls
    ]
    passages = [redact_json(passage.model_dump()) for passage in answer.passages]
    return {key: value for key, value in (("tool_calls", calls), ("passages", passages)) if value}


def _fitted(data: dict[str, Any], room: int) -> dict[str, Any]:
    fitted, limit = data, room
    while _size(fitted) > room:
        if limit < _SHORTEST:
            raise TooLong
        fitted, limit = _shortened(data, limit), limit * 4 // 5
    return fitted


def _shortened(data: Any, limit: int) -> Any:
    if isinstance(data, dict):
        return {key: _shortened(value, limit) for key, value in data.items()}
    if isinstance(data, list):
        return [_shortened(item, limit) for item in data]
    if isinstance(data, str) and len(data) > limit + _SHORTEST:
        half = limit // 2
        return f"{data[:half]} [… {len(data) - 2 * half:,} characters left out …] {data[-half:]}"
    return data


def encoded(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, indent=0)


def _size(data: Any) -> int:
    return tokens.at_most(encoded(data))
