"""A run as a completion, whole or in chunks."""

from collections.abc import AsyncIterator
from typing import Any

from models.runs import Run
from web.openai_chat.requests import Completion
from web.openai_chat.turns import Progress
from web.programs import Failure

Json = dict[str, Any]
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


async def whole(asked: Completion, began: Run, states: AsyncIterator[Progress]) -> Json:
    async for state in states:
        last = state
    message: Json = {"role": "assistant", "content": last.run.output or "", "refusal": None}
    if last.tool_calls:
        message |= {"content": None, "tool_calls": last.tool_calls}
    choice = {"index": 0, "message": message, "finish_reason": last.finish_reason()}
    usage = _usage(began, last.run)
    return _head(asked, began, "chat.completion") | {"choices": [choice], "usage": usage}


async def in_chunks(
    asked: Completion, began: Run, states: AsyncIterator[Progress]
) -> AsyncIterator[Json]:
    head, shown = _head(asked, began, "chat.completion.chunk"), ""

    def chunk(delta: Json, finish_reason: str | None = None) -> Json:
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}

    yield chunk({"role": "assistant", "content": ""})
    async for last in states:
        if (text := last.run.output) and text != shown:
            # The text starts anew after a tool call, and what was sent cannot be taken back.
            yield chunk(
                {"content": text[len(shown) :] if text.startswith(shown) else f"\n\n{text}"}
            )
            shown = text
    if last.tool_calls:
        yield chunk({"tool_calls": [{"index": n, **c} for n, c in enumerate(last.tool_calls)]})
    yield chunk({}, last.finish_reason())
    if asked.stream_options and asked.stream_options.include_usage:
        yield head | {"choices": [], "usage": _usage(began, last.run)}


def error_of(failure: Failure) -> Json:
    usual = "server_error" if failure.status >= 500 else "invalid_request_error"
    kind = _ERROR_TYPES.get(failure.status, usual)
    told = {"message": failure.message, "code": failure.code.lower(), "param": failure.field}
    return {"error": {"type": kind, **told}}


def _head(asked: Completion, run: Run, kind: str) -> Json:
    created = int(run.created_at.timestamp())
    return {"id": run.id, "object": kind, "created": created, "model": asked.model}


def _usage(began: Run, now: Run) -> Json:
    """What this request added, so that the replies of one run add up to it."""
    read, written = now.input_tokens - began.input_tokens, now.output_tokens - began.output_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
