"""A chat-completions server on loopback whose replies a test decides."""

import asyncio
import inspect
import json
import re
import threading
from dataclasses import dataclass, field
from typing import Any

from aiohttp import web


@dataclass
class Say:
    text: str | None = ""
    tool_calls: Any = ()
    """Pairs of a name and arguments: a dict, or text that is sent as it is."""
    finish_reason: str | None = None
    usage: Any = None
    """(input, output), (input, output, cached) or a dict. False sends none; None counts."""
    delay: float = 0


@dataclass
class Fail:
    status: int = 500
    body: Any = None
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """Status 200 with any body: nonsense, or a document in another provider's format."""

    body: Any = "<html>Not a model</html>"
    content_type: str = "application/json"


class Hang:
    """Never answer."""


@dataclass
class Drop:
    """Close the connection: at once, or in a stream after this text."""

    after: str = ""


def system_of(body):
    roles = ("system", "developer")
    return "\n".join(_text(message) for message in body["messages"] if message["role"] in roles)


def question_of(body):
    """The last thing that the user said."""
    return next(_text(m) for m in reversed(body["messages"]) if m["role"] == "user")


def _text(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


class ModelServer:
    """Set `script` to a function of the request's body, sync or async. None answers "OK"."""

    def __init__(self):
        self.reset()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.url = self._run(self._listen())

    def reset(self):
        self.script = lambda body: None
        self.requests = []
        self.headers = []
        """Each request's headers, in the order of `requests`. Names match in any letter case."""
        self.paths = []

    def close(self):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def _listen(self):
        app = web.Application(client_max_size=2**28)
        app.router.add_post("/{path:.*}", self._handle)
        self._runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _handle(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        self.paths.append(request.path_qs)
        action = self.script(body)
        if inspect.isawaitable(action):
            action = await action
        if action is None or isinstance(action, str):
            action = Say("OK" if action is None else action)
        return await _perform(action, request, body, len(self.requests))


async def _perform(action, request, body, number):
    match action:
        case Say():
            await asyncio.sleep(action.delay)
            completion = _completion(action, body, number)
            if body.get("stream"):
                return await _stream(request, [*map(json.dumps, _chunks(completion)), "[DONE]"])
            return web.json_response(completion)
        case Fail(status, content, headers):
            content = content or {"error": {"message": f"Scripted failure {status}"}}
            return _document(content, "application/json", status=status, headers=headers)
        case Raw(content, content_type):
            return _document(content, content_type)
        case Hang():
            await asyncio.Event().wait()
        case Drop(after):
            if after and body.get("stream"):
                chunks = list(_chunks(_completion(Say(after), body, number)))[:-2]
                await _stream(request, map(json.dumps, chunks))
            request.transport.close()
            return web.Response()
    raise TypeError(f"A script cannot return {action!r}")


def _document(content, content_type, **options):
    text = content if isinstance(content, str) else json.dumps(content)
    return web.Response(text=text, content_type=content_type, **options)


def _completion(say, body, number):
    message = {"role": "assistant", "content": say.text}
    if say.tool_calls:
        message["tool_calls"] = [
            _tool_call(f"call_{number}_{index}", *call) for index, call in enumerate(say.tool_calls)
        ]
    finish_reason = say.finish_reason or ("tool_calls" if say.tool_calls else "stop")
    return {
        "id": f"chatcmpl-{number}",
        "object": "chat.completion",
        "created": 1_700_000_000,
        "model": body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": _usage(say, body),
    }


def _tool_call(call_id, name, arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": text}}


def _usage(say, body):
    if say.usage is False or isinstance(say.usage, dict):
        return say.usage or None
    asked = sum(len(_text(message)) for message in body["messages"])
    read, written, *cached = say.usage or (asked // 4 + 1, len(say.text or "") // 4 + 1)
    return {
        "prompt_tokens": read,
        "completion_tokens": written,
        "total_tokens": read + written,
        "prompt_tokens_details": {"cached_tokens": sum(cached)},
    }


def _chunks(completion):
    [choice] = completion["choices"]
    message = choice["message"]
    head = completion | {"object": "chat.completion.chunk", "usage": None}
    words = re.findall(r"\S+\s*|\s+", message["content"] or "")
    deltas = [{"role": "assistant"}, *({"content": word} for word in words)]
    for index, call in enumerate(message.get("tool_calls", ())):
        deltas.append({"tool_calls": [call | {"index": index}]})
    for delta in deltas:
        yield head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield head | {"choices": [], "usage": completion["usage"]}


async def _stream(request, events):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for event in events:
        await response.write(f"data: {event}\n\n".encode())
    return response
