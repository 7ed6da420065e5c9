"""Token counts without a tokenizer, for estimates, reservations and fitting a context."""

import json
from collections.abc import Callable

from llm.messages import Request

_PER_TURN = 16
_TOOL_PREAMBLE = 600
"""Providers add a hidden prompt to requests with tools or structured output."""


def likely(text: str) -> int:
    return len(text.encode()) // 4 + 1


def at_most(text: str) -> int:
    """No byte-level tokenizer makes more than one token of a byte."""
    return len(text.encode())


def of_request(request: Request, count: Callable[[str], int]) -> int:
    """The input tokens of a request, by `likely` or `at_most`."""
    total = count(request.system) + _PER_TURN * (len(request.turns) + 2)
    for turn in request.turns:
        total += count(turn.content + (turn.provider_state or ""))
        total += sum(count(call.name + call.arguments) + _PER_TURN for call in turn.tool_requests)
    schemas = [[tool.name, tool.description, tool.parameters] for tool in request.tools]
    if schemas or request.output_schema:
        total += count(json.dumps([schemas, request.output_schema]))
        total += _TOOL_PREAMBLE if count is at_most else 0
    return total
