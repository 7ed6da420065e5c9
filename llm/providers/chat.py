"""The chat-completions protocol, spoken directly: its SDK takes seconds to load."""

import json
import re
from collections.abc import Callable
from typing import Any

import httpx2

from llm.messages import Connection, Failure, ProviderError, Request, ToolRequest, Turn, Usage
from llm.providers import CHAT_ENDPOINTS, LOCAL
from llm.providers.failures import Declined
from llm.providers.replies import Received

# Given no key at all, the libraries would look for one in the environment.
NO_KEY = "no-key"
_SCHEMAS_VARY_BY_MODEL = ("groq", "huggingface")
# Thinking, or the line break that some chat templates leave before the answer.
_PREAMBLE = re.compile(r"\A\s*(?:<think>.*?(?:</think>\s*|\Z)|\n(?=[^\S\n]*\S))", re.DOTALL)
_REASONING = ("reasoning", "reasoning_content")
_NOT_IN_STRICT_SCHEMAS = {"minLength", "maxLength", "default", "oneOf", "allOf", "uniqueItems"}


def chat_address(connection: Connection) -> str | None:
    if connection.provider in (LOCAL, "openai", *CHAT_ENDPOINTS):
        return connection.base_url or CHAT_ENDPOINTS.get(connection.provider)
    return None


class ChatServer:
    def __init__(self, connection: Connection, address: str, http: httpx2.AsyncClient) -> None:
        self._connection, self._http = connection, http
        base = httpx2.URL(address)
        url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
        headers = {
            "Authorization": f"Bearer {connection.api_key or NO_KEY}",
            "Content-Type": "application/json",
        }
        # Building each request through the client would cost a tenth of a call's CPU time.
        self._blank = http.build_request("POST", url, headers=headers)
        del self._blank.headers["content-length"]
        # Ollama ignores `max_completion_tokens`, and OpenAI's reasoning models refuse `max_tokens`.
        hosted = base.host.endswith((".openai.com", ".azure.com"))
        self._limit_name = "max_completion_tokens" if hosted else "max_tokens"

    async def exchange(
        self, request: Request, settings: dict[str, Any], on_text: Callable[[str], None] | None
    ) -> Received:
        content = json.dumps(self._body(request, settings, streamed=on_text is not None))
        blank, body = self._blank, httpx2.ByteStream(content.encode())
        sent = httpx2.Request(
            "POST", blank.url, headers=blank.headers, stream=body, extensions=blank.extensions
        )
        response = await self._http.send(sent, stream=True)
        try:
            if not response.is_success:
                await response.aread()
                raise Declined.of(response)
            if on_text:
                return await _streamed(response, on_text)
            document = _checked(json.loads(await response.aread()))
            choice = document["choices"][0]
            return _received(choice["message"], choice.get("finish_reason"), document.get("usage"))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            message = f"The reply could not be read as a chat completion: {error!r}"
            raise ProviderError(Failure.UNKNOWN_OUTCOME, message) from None
        finally:
            await response.aclose()

    def _body(self, request: Request, settings: dict[str, Any], streamed: bool) -> dict[str, Any]:
        body = {"model": self._connection.model, "stream": streamed, **settings}
        body |= body.pop("extra_body", {})
        if "max_tokens" in body:
            body[self._limit_name] = body.pop("max_tokens")
        if streamed:
            body["stream_options"] = {"include_usage": True}
        if request.tools:
            body["tools"] = [_tool(t.name, t.description, t.parameters) for t in request.tools]
        else:
            body.pop("parallel_tool_calls", None)
        system, schema = request.system, request.output_schema
        if schema is not None and self._connection.provider in _SCHEMAS_VARY_BY_MODEL:
            system += f"\n\nReply only with JSON that fits this schema:\n{json.dumps(schema)}"
        elif schema is not None:
            described = {"name": "reply", "schema": schema, "strict": _is_strict(schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        opening = [{"role": "system", "content": system}] if system else []
        return body | {"messages": [*opening, *map(_message, request.turns)]}


def _tool(name: str, description: str, parameters: dict[str, Any]) -> dict[str, Any]:
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def _is_strict(schema: Any) -> bool:
    """Whether servers that enforce only a subset of JSON Schema take this one."""
    if not isinstance(schema, dict):
        return not isinstance(schema, list) or all(map(_is_strict, schema))
    closed = schema.get("type") != "object" or (
        schema.get("additionalProperties") is False
        and set(schema.get("required", ())) == set(schema.get("properties", ()))
    )
    plain = not _NOT_IN_STRICT_SCHEMAS & schema.keys()
    return closed and plain and all(map(_is_strict, schema.values()))


def _message(turn: Turn) -> dict[str, Any]:
    if turn.answers:
        return {"role": "tool", "tool_call_id": turn.answers.id, "content": turn.content}
    if not turn.tool_requests:
        return {"role": turn.role, "content": turn.content}
    calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
        for c in turn.tool_requests
    ]
    message = {"role": "assistant", "content": turn.content or None, "tool_calls": calls}
    return {**message, **json.loads(turn.provider_state or "{}")}


def _checked(document: Any) -> Any:
    if document.get("error"):
        raise Declined(0, document, in_stream=True)
    return document


def _received(message: Any, finish_reason: str | None, usage: Any) -> Received:
    asked = message.get("tool_calls") or ()
    calls = tuple(_tool_request(number, call) for number, call in enumerate(asked))
    # Some servers want their reasoning back with the tools' results.
    reasoning = {name: message[name] for name in _REASONING if message.get(name)}
    refusal = message.get("refusal") or ("content filter" * (finish_reason == "content_filter"))
    return Received(
        text=_PREAMBLE.sub("", _text(message.get("content"))),
        tool_requests=calls,
        finish_reason=finish_reason,
        usage=_usage(usage or {}),
        refusal=refusal or None,
        state=json.dumps(reasoning) if calls and reasoning else None,
    )


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


def _tool_request(number: int, call: Any) -> ToolRequest:
    arguments = call["function"].get("arguments") or "{}"
    written = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return ToolRequest(call.get("id") or f"call_{number}", call["function"]["name"], written)


def _usage(used: Any) -> Usage:
    details = used.get("prompt_tokens_details") or {}
    read = int(used.get("prompt_tokens") or 0)
    # Some servers leave reasoning out of the completion, and show it only in the total.
    written = max(
        int(used.get("completion_tokens") or 0), int(used.get("total_tokens") or 0) - read
    )
    cached = (int(details.get(name) or 0) for name in ("cached_tokens", "cache_write_tokens"))
    return Usage(read, written, *cached)


async def _streamed(response: httpx2.Response, on_text: Callable[[str], None]) -> Received:
    message, finish_reason, usage, pending = _Streamed(on_text), None, None, bytearray()
    async for chunk in response.aiter_bytes():
        pending += chunk
        if b"\n" not in chunk:
            continue
        # Split as bytes: text may hold separators, such as U+2028, that end no event.
        *lines, pending = pending.split(b"\n")
        for line in lines:
            data = bytes(line[5:]).strip()
            if line.startswith(b"data:") and data not in (b"", b"[DONE]"):
                event = _checked(json.loads(data))
                usage = event.get("usage") or usage
                for choice in event.get("choices") or ():
                    message.add(choice.get("delta") or {})
                    finish_reason = choice.get("finish_reason") or finish_reason
    if finish_reason is None:
        raise ProviderError(Failure.UNKNOWN_OUTCOME, "The stream ended before the reply did.")
    return _received(message.whole(), finish_reason, usage)


class _Streamed:
    """A message that arrives in pieces. The listener hears its text, and none of its thinking."""

    def __init__(self, on_text: Callable[[str], None]) -> None:
        self._on_text, self._told = on_text, 0
        self._texts = dict.fromkeys(("content", "refusal", *_REASONING), "")
        self._calls: dict[Any, dict[str, Any]] = {}

    def add(self, delta: Any) -> None:
        for name in self._texts:
            self._texts[name] += _text(delta.get(name))
        for piece in delta.get("tool_calls") or ():
            blank = {"id": piece.get("id"), "function": {"name": "", "arguments": ""}}
            call = self._calls.setdefault(piece.get("index", piece.get("id")), blank)
            for name in ("name", "arguments"):
                call["function"][name] += (piece.get("function") or {}).get(name) or ""
        if not "<think>".startswith(self._texts["content"].lstrip()):
            self._tell()

    def whole(self) -> dict[str, Any]:
        self._tell()
        return self._texts | {"tool_calls": list(self._calls.values())}

    def _tell(self) -> None:
        if new := _PREAMBLE.sub("", self._texts["content"])[self._told :]:
            self._told += len(new)
            self._on_text(new)
