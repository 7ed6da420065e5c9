"""Agents behind OpenAI's protocol: `/v1/chat/completions` and `/v1/models`."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from rules.errors import invalid, not_found
from services.agents.runnable import runnable_names
from web.openai_chat import replies, turns
from web.openai_chat.requests import Completion
from web.programs import admit, failure_of, read_body

Endpoint = Callable[[Request], Awaitable[Response]]


async def complete(request: Request) -> Response:
    caller, store = await admit(request), request.app.state.store
    asked = await asyncio.to_thread(_parse, await read_body(request))
    run = await store.write(caller, turns.begin, asked)
    turn = turns.Turn(request.app, caller, run.id)
    tidy = BackgroundTask(turn.cancel_if_left)
    if asked.stream:
        events = _events(request, replies.in_chunks(asked, run, turn.follow()))
        headers = {"x-accel-buffering": "no"}
        return StreamingResponse(events, 200, headers, "text/event-stream", tidy)
    reply = await _unless_gone(request, replies.whole(asked, run, turn.follow()))
    return JSONResponse(reply) if reply else Response(status_code=400, background=tidy)


async def list_models(request: Request) -> Response:
    found = await request.app.state.store.read(await admit(request), runnable_names)
    models = {
        name: {"id": name, "object": "model", "created": int(at.timestamp()), "owned_by": "redraft"}
        for name, at in found.items()
    }
    if (name := request.path_params.get("name")) is None:
        return JSONResponse({"object": "list", "data": list(models.values())})
    if name not in models:
        raise not_found("The agent")
    return JSONResponse(models[name])


def _parse(body: bytearray) -> Completion:
    try:
        return Completion.parse(json.loads(body))
    except (ValueError, RecursionError):
        raise invalid("The body is not JSON, or is nested too deeply.") from None


async def _unless_gone(request: Request, reply: Awaitable[replies.Json]) -> replies.Json | None:
    """The body has been read, so the next message can only say that the client has left."""
    answering = asyncio.ensure_future(reply)
    tasks: list[asyncio.Future[Any]] = [answering, asyncio.ensure_future(request.receive())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    return None if answering.cancelled() else answering.result()


async def _events(request: Request, chunks: AsyncIterator[replies.Json]) -> AsyncIterator[str]:
    try:
        async for chunk in chunks:
            yield f"data: {json.dumps(chunk)}\n\n"
    except Exception as error:
        yield f"data: {json.dumps(replies.error_of(failure_of(request, error)))}\n\n"
    yield "data: [DONE]\n\n"


def _with_errors(endpoint: Endpoint) -> Endpoint:
    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            failure = failure_of(request, error)
            # The SDKs repeat a 409 or 5xx by themselves, which would run the agent's tools twice.
            again = {"x-should-retry": str(failure.code == "RATE_LIMITED").lower()}
            return JSONResponse(replies.error_of(failure), failure.status, failure.headers | again)

    return answer


ROUTES = [
    Route("/v1/chat/completions", _with_errors(complete), methods=["POST"]),
    Route("/v1/models", _with_errors(list_models)),
    Route("/v1/models/{name}", _with_errors(list_models)),
]
