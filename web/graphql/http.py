"""GraphQL over HTTP."""

import asyncio
import time

from graphql import OperationType
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from rules.errors import Refusal, forbidden
from rules.permissions import Caller
from schema.context import Context
from schema.errors import Rejection, shown
from services.work.store import is_outage
from web import graphiql
from web.auth import authenticate
from web.graphql import sse
from web.graphql.operations import Operation, prepare, to_json
from web.graphql.parameters import Parameters, bad_request, from_json, from_url, read_json

MAX_BODY = 128 * 2**20
ADMITTED_SECONDS = 1.0
"""A body that takes longer is authenticated again, since its key may have ended meanwhile."""
_READ_IN_THREAD = 2**18

JSON = "application/json"
GRAPHQL_JSON = "application/graphql-response+json"
_SERVED = {each: each for each in (JSON, GRAPHQL_JSON, sse.EVENT_STREAM)}
_SERVED |= {"application/*": JSON, "*/*": JSON}


async def answer(request: Request) -> Response:
    accepted = _accepted(request.headers.get("accept") or JSON)
    media = accepted[0] if accepted else JSON
    try:
        if _is_visit(request):
            return graphiql.page(request, await admit(request))
        if not accepted:
            raise bad_request(f"Accept {GRAPHQL_JSON}, {JSON} or {sse.EVENT_STREAM}.", 406)
        return await _answer(request, accepted)
    except ClientDisconnect:
        return Response(status_code=400)
    except Exception as error:
        if media == sse.EVENT_STREAM and isinstance(error, Rejection) and not error.status:
            return sse.refused(error)
        return _refuse(request, error, GRAPHQL_JSON if media == GRAPHQL_JSON else JSON)


def _is_visit(request: Request) -> bool:
    asks_nothing = request.method == "GET" and "query" not in request.query_params
    return asks_nothing and "text/html" in request.headers.get("accept", "")


async def _answer(request: Request, accepted: list[str]) -> Response:
    caller, admitted = await admit(request), time.monotonic()
    operation = await prepare(await _parameters(request))
    if time.monotonic() - admitted > ADMITTED_SECONDS:
        caller = await admit(request)
    if request.method != "POST":
        _check_safe(request, caller, operation)
    subscribing = operation.kind is OperationType.SUBSCRIPTION
    if subscribing and sse.EVENT_STREAM not in accepted:
        raise bad_request(f"A subscription needs a WebSocket or `Accept: {sse.EVENT_STREAM}`.", 406)
    if subscribing or accepted[0] == sse.EVENT_STREAM:
        return sse.EventStream(request, caller, operation)
    body = await operation.answer(Context(request.app.state.store, caller))
    return Response(body, media_type=f"{accepted[0]}; charset=utf-8")


def _check_safe(request: Request, caller: Caller, operation: Operation) -> None:
    """A GET carries no CSRF token, and a subscription may spend money on a model's answer."""
    if operation.kind is OperationType.MUTATION:
        raise bad_request("Send a mutation with POST.", 405)
    foreign = caller.sign_in_id and request.headers.get("sec-fetch-site") != "same-origin"
    if foreign and operation.kind is OperationType.SUBSCRIPTION:
        raise forbidden("With a cookie, subscribe by POST or from a page of this server.")


async def admit(request: Request) -> Caller:
    caller = await authenticate(request)
    if caller is None:
        why = "Sign in, or send a valid API key as `Authorization: Bearer …`."
        raise Rejection("UNAUTHENTICATED", why, 401)
    request.app.state.quotas.count_request(caller)
    return caller


async def _parameters(request: Request) -> Parameters:
    if request.method != "POST":
        return from_url(request.query_params)
    media, options = _media_type(request.headers.get("content-type", ""))
    if media != JSON or options.get("charset", "utf-8") not in ("utf-8", "utf8"):
        raise bad_request(f"Send `Content-Type: {JSON}`, in UTF-8.", 415)
    body = await read_body(request)
    large = len(body) > _READ_IN_THREAD
    return from_json(await asyncio.to_thread(read_json, body) if large else read_json(body))


async def read_body(request: Request) -> bytearray:
    announced = int(request.headers.get("content-length", 0))
    body = bytearray()
    _check_size(announced)
    async for chunk in request.stream():
        body += chunk
        _check_size(len(body))
    return body


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise Rejection("BODY_TOO_LARGE", f"A request holds at most {MAX_BODY >> 20} MiB.", 413)


def _refuse(request: Request, error: Exception, media: str) -> Response:
    if isinstance(error, Rejection):
        status = error.status or (400 if media == GRAPHQL_JSON else 200)
    else:
        status = 403 if isinstance(error, Refusal) else 503 if is_outage(error) else 500
    headers = {
        401: {"www-authenticate": "Bearer"},
        405: {"allow": "POST"},
        429: {"retry-after": str(request.app.state.quotas.wait())},
    }
    body = to_json({"errors": shown([error])})
    return Response(body, status, headers.get(status), f"{media}; charset=utf-8")


def _accepted(accept: str) -> list[str]:
    """The served types that the client takes, in the order of its preference."""
    weighed = [(_weight(options), media) for media, options in map(_media_type, accept.split(","))]
    served = [(weight, _SERVED[media]) for weight, media in weighed if weight and media in _SERVED]
    return [media for _, media in sorted(served, key=lambda each: -each[0])]


def _media_type(header: str) -> tuple[str, dict[str, str]]:
    media, *options = header.lower().split(";")
    pairs = (option.partition("=") for option in options)
    return media.strip(), {name.strip(): value.strip('" ') for name, _, value in pairs}


def _weight(options: dict[str, str]) -> float:
    try:
        return float(options.get("q", 1))
    except ValueError:
        return 0
