"""The `graphql-transport-ws` protocol."""

import asyncio
from contextlib import aclosing, suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from rules.errors import Refusal
from rules.permissions import Caller
from schema.errors import Rejection, shown
from subscriptions.relay import SHUTTING_DOWN, Listener
from subscriptions.topics import Frame
from web.auth import authenticate
from web.graphql.operations import prepare, to_json
from web.graphql.parameters import Parameters, from_json, read_json
from web.graphql.streams import frames
from web.graphql.wire import SEND_NOW

PROTOCOL = "graphql-transport-ws"
INIT_SECONDS = 10
MAX_INIT_CHARACTERS = 2**16
MAX_ID_CHARACTERS = 200


class _Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code = code
        self.reason = reason.encode()[:120].decode(errors="ignore")  # a close frame holds no more


async def serve(socket: WebSocket) -> None:
    offered = PROTOCOL in socket.scope.get("subprotocols", ())
    await socket.accept(PROTOCOL if offered else None)
    with suppress(WebSocketDisconnect):
        try:
            if not offered:
                raise _Close(4406, f"Ask for the subprotocol {PROTOCOL}.")
            await _converse(socket, await _initialise(socket))
        except _Close as close:
            with suppress(RuntimeError):  # the client closed first
                await socket.close(close.code, close.reason)


async def _initialise(socket: WebSocket) -> Caller:
    try:
        async with asyncio.timeout(INIT_SECONDS):
            message = await _receive(socket, MAX_INIT_CHARACTERS)
    except TimeoutError:
        raise _Close(4408, "Connection initialisation timeout") from None
    if message["type"] != "connection_init":
        raise _Close(4401, "Unauthorized")
    payload = message.get("payload") or {}
    if not isinstance(payload, dict):
        raise _Close(4400, "The payload must be an object.")
    token = payload.get("authorization") or payload.get("Authorization")
    try:
        caller = await authenticate(socket, None if token is None else str(token))
    except Refusal as refusal:
        raise _Close(4403, refusal.message) from None
    except Exception as error:
        raise _try_later(error) from None
    if caller is None:
        raise _Close(4403, "Sign in, or send a valid API key as `authorization`.")
    return caller


async def _converse(socket: WebSocket, caller: Caller) -> None:
    state = socket.app.state
    try:
        state.quotas.count_request(caller)
        with state.quotas.holding(caller, "connections"), state.relay.listening(caller) as listener:
            await socket.send_text('{"type":"connection_ack"}')
            await _Connection(socket, listener).run()
    except Rejection as rejection:
        raise _try_later(rejection) from None


def _try_later(cause: Exception) -> _Close:
    (error,) = shown([cause])
    return _Close(1013, f"{error['extensions']['code']}: {error['message']}")


async def _receive(socket: WebSocket, limit: int | None = None) -> dict[str, Any]:
    """The next message that needs more than a pong."""
    while True:
        received = await socket.receive()
        if received["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(received["code"])
        message = _read(received.get("text") or "", limit)
        if message["type"] == "ping":
            await socket.send_text('{"type":"pong"}')
        elif message["type"] != "pong":
            return message


def _read(text: str, limit: int | None) -> dict[str, Any]:
    if limit and len(text) > limit:
        raise _Close(1009, "This message is too long.")
    with suppress(Rejection):
        message = read_json(text)
        if isinstance(message, dict) and "type" in message:
            return message
    raise _Close(4400, "A message must be a JSON object with a type, sent as text.")


class _Connection:
    def __init__(self, socket: WebSocket, listener: Listener) -> None:
        self.socket = socket
        self.state = socket.app.state
        self.listener = listener
        self.operations: dict[str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        reading = asyncio.create_task(self._read())
        ends: list[asyncio.Future[Any]] = [reading, self.listener.ended]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            tasks = [reading, *self.operations.values()]
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if not reading.cancelled():
            reading.result()
        reason = self.listener.ended.result()
        raise _Close(1012 if reason is SHUTTING_DOWN else 4403, reason.errors[0]["message"])

    async def _read(self) -> None:
        while True:
            message = await _receive(self.socket)
            kind, name = message["type"], message.get("id")
            if kind == "connection_init":
                raise _Close(4429, "Too many initialisation requests")
            if not isinstance(name, str) or not 0 < len(name) <= MAX_ID_CHARACTERS:
                raise _Close(4400, "This message needs an id.")
            if kind == "subscribe":
                await self._begin(name, message.get("payload"))
            elif kind != "complete":
                raise _Close(4400, "This type of message is unknown.")
            elif task := self.operations.pop(name, None):
                task.cancel()

    async def _begin(self, name: str, payload: object) -> None:
        if name in self.operations:
            raise _Close(4409, f"Subscriber for {name} already exists")
        try:
            parameters = from_json(payload)
        except Rejection as rejection:
            raise _Close(4400, rejection.errors[0]["message"]) from None
        try:
            self.state.quotas.count_request(self.listener.caller)
        except Rejection as rejection:
            # Sent from here, so that a client that floods and does not read is slowed down.
            await self.socket.send_text(_error(name, rejection))
        else:
            self.operations[name] = asyncio.create_task(self._answer(name, parameters))

    async def _answer(self, name: str, parameters: Parameters) -> None:
        try:
            await self._send_results(name, parameters)
            last = to_json({"id": name, "type": "complete"})
        except WebSocketDisconnect:
            return
        except Exception as error:
            # The close code tells a listener that has ended whether to come back.
            if self.listener.ended.done() or self._closed():
                return
            last = _error(name, error)
        self.operations.pop(name, None)
        with suppress(WebSocketDisconnect, RuntimeError):
            await self.socket.send_text(last)

    async def _send_results(self, name: str, parameters: Parameters) -> None:
        await self.state.relay.catch_up()
        # Taken first, so that a mutation sent next on this socket is not missed.
        start = self.state.relay.position
        operation = await prepare(parameters)
        head = f'{{"id":{to_json(name)},"type":"next","payload":'
        send_now = self.socket.scope["extensions"][SEND_NOW]["text"]

        def offer(frame: Frame) -> bool:
            return bool(send_now(f"{head}{frame.payload}}}"))

        stream = frames(self.state, self.listener, operation, start, offer=offer)
        async with aclosing(stream):
            async for frame in stream:
                await self.socket.send_text(f"{head}{frame.payload}}}")

    def _closed(self) -> bool:
        return WebSocketState.DISCONNECTED in (
            self.socket.client_state,
            self.socket.application_state,
        )


def _error(name: str, error: Exception) -> str:
    return to_json({"id": name, "type": "error", "payload": shown([error])})
