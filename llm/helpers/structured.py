"""Reading a helper's JSON reply, and asking once more if it is unusable."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from llm.helpers import Ask
from llm.messages import Reply, Request, Turn
from rules.values import explain

T = TypeVar("T")

REPAIR_TOKENS = 400
"""The most that a repair adds to a request's input, by `llm.tokens.at_most`."""


class UnusableReply(Exception):
    """Its message completes "The reply …"."""


def object_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    """An object with exactly these keys, in this order, as OpenAI's strict mode wants it."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


async def ask_structured(ask: Ask, request: Request, read: Callable[[Any], T]) -> T:
    """What `read` makes of the reply's JSON. Raises `UnusableReply` if a repair fails too.

    `read` refuses a document by raising `UnusableReply` or pydantic's `ValidationError`.
    """
    reply = await ask(request)
    try:
        return parse(reply, read)
    except UnusableReply as problem:
        repair = _repair(request, problem)
    return parse(await ask(repair), read)


def parse(reply: Reply, read: Callable[[Any], T]) -> T:
    """The reply must be one whole JSON document in which no key occurs twice."""
    if reply.cut_off:
        raise UnusableReply("stopped at its token limit")
    try:
        return read(json.loads(reply.text, object_pairs_hook=_without_repeats, strict=False))
    except ValidationError as error:
        raise UnusableReply(f"did not follow the schema ({explain(error)[:200]})") from None
    except (ValueError, RecursionError):
        raise UnusableReply("was not one valid JSON document") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    unique = dict(pairs)
    if len(unique) < len(pairs):
        raise UnusableReply("gave the same key twice")
    return unique


def _repair(request: Request, problem: UnusableReply) -> Request:
    """The broken reply is not repeated: it may be huge, and small models would copy it."""
    what = str(problem).encode(errors="replace")[:250].decode(errors="ignore")
    note = f"Your first reply {what}. Reply again, briefly, with one JSON object in the given form."
    return replace(request, turns=(*request.turns, Turn("user", note)))
