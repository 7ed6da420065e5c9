"""The `graphql-sse` protocol, with a connection for each operation."""

import asyncio
from contextlib import aclosing
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from rules.permissions import Caller
from schema.errors import shown
from services.work.tasks import in_background
from subscriptions.relay import SHUTTING_DOWN, Listener
from subscriptions.topics import Frame
from web.graphql.operations import Operation, to_json
from web.graphql.streams import frames

EVENT_STREAM = "text/event-stream"
KEEP_ALIVE_SECONDS = 12

_HEADERS = {"x-accel-buffering": "no"}
_COMPLETE = "event: complete\ndata:\n\n"


def refused(error: Exception) -> Response:
    """The protocol reports a faulty operation inside a stream, where `EventSource` can read it."""
    return Response(_failure(error), headers=_HEADERS, media_type=EVENT_STREAM)


class EventStream(Response):
    media_type = EVENT_STREAM

    def __init__(self, request: Request, caller: Caller, operation: Operation) -> None:
        self.init_headers(_HEADERS)
        self.state = request.app.state
        self.resume = request.headers.get("last-event-id")
        self.caller = caller
        self.operation = operation
        self.started = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self.state.relay.listening(self.caller) as listener:
            answering = asyncio.create_task(self._answer(listener, send))
            left = asyncio.create_task(_disconnection(receive))
            ends: list[asyncio.Future[Any]] = [answering, left, listener.ended]
            try:
                await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            finally:
                answering.cancel()
                left.cancel()
                await asyncio.wait([answering, left])
            await self._start(send)
            last = _farewell(listener) if answering.cancelled() else answering.result()
            await _write(send, last, more=False)

    async def _answer(self, listener: Listener, send: Send) -> str:
        """Send the results, and return the stream's last words."""
        try:
            await self.state.relay.catch_up()
            start = self.state.relay.position
            # Only now, so that a client who has the headers misses no later change.
            await self._start(send)
            stream = frames(self.state, listener, self.operation, start, self.resume)
            async with in_background(_keep_alive(send)), aclosing(stream):
                async for frame in stream:
                    await _write(send, _next(frame))
        except Exception as error:
            return _farewell(listener) if listener.ended.done() else _failure(error)
        return _COMPLETE

    async def _start(self, send: Send) -> None:
        if not self.started:
            self.started = True
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})


def _farewell(listener: Listener) -> str:
    """Nothing at shutdown: a stream that stops without `complete` makes its client reconnect."""
    if not listener.ended.done() or listener.ended.result() is SHUTTING_DOWN:
        return ""
    return _failure(listener.ended.result())


def _next(frame: Frame) -> str:
    name = "" if frame.cursor is None else f"id: {frame.cursor}\n"
    return f"event: next\n{name}data: {frame.payload}\n\n"


def _failure(error: Exception) -> str:
    return _next(Frame(to_json({"errors": shown([error])}))) + _COMPLETE


async def _keep_alive(send: Send) -> None:
    while True:
        await _write(send, ":\n\n")
        await asyncio.sleep(KEEP_ALIVE_SECONDS)


async def _disconnection(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _write(send: Send, text: str, more: bool = True) -> None:
    await send({"type": "http.response.body", "body": text.encode(), "more_body": more})
