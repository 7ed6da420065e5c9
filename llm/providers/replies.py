"""What a protocol received, checked and made into a reply."""

import re
from dataclasses import astuple, dataclass

from llm.messages import Failure, ProviderError, Reply, Request, ToolRequest, Usage
from rules.values import storable

_FENCED = re.compile(r"```(?:json)?\n(.*)```", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Received:
    text: str
    tool_requests: tuple[ToolRequest, ...]
    finish_reason: str | None
    usage: Usage
    refusal: str | None
    state: str | None


def reply_of(received: Received, request: Request, latency_ms: int) -> Reply:
    """Raises `ProviderError` for a response that holds no answer."""
    text = storable(received.text)
    if request.output_schema is not None and (fenced := _FENCED.fullmatch(text.strip())):
        text = fenced[1].strip()
    calls = tuple(ToolRequest(*map(storable, astuple(call))) for call in received.tool_requests)
    used = received.usage
    counts = used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
    usage = used if any(counts) and min(counts) >= 0 else None
    reply = Reply(
        text, usage, latency_ms, received.finish_reason == "length", calls, received.state
    )
    _require_answer(received, reply)
    return reply


def _require_answer(received: Received, reply: Reply) -> None:
    if received.refusal:
        message = f"The provider refused to answer: {received.refusal}"
        raise ProviderError(Failure.REJECTED, message, usage=reply.usage)
    if received.finish_reason == "error":
        message = "The model broke off its reply with an error."
        raise ProviderError(Failure.UNKNOWN_OUTCOME, message, usage=reply.usage)
    if not (reply.text or reply.tool_requests or reply.cut_off):
        message = "The model's reply was empty."
        raise ProviderError(Failure.UNKNOWN_OUTCOME, message, usage=reply.usage)
