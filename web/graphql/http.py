"""GraphQL over HTTP."""

import asyncio

from graphql import OperationType
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from rules.errors import Refusal
from rules.permissions import Caller
from schema.context import Context
from schema.errors import Rejection, shown
from services.work.store import is_outage
from web.auth import authenticate
from web.graphql.operations import encode, prepare, to_json
from web.graphql.parameters import Parameters, bad_request, from_json, from_url, read_json

MAX_BODY = 128 * 2**20
_READ_IN_THREAD = 2**18

JSON = "application/json"
GRAPHQL_JSON = "application/graphql-response+json"
_SERVED = {JSON: JSON, GRAPHQL_JSON: GRAPHQL_JSON, "application/*": JSON, "*/*": JSON}


async def answer(request: Request) -> Response:
    media = _negotiate(request.headers.get("accept") or JSON)
    try:
        if media is None:
            raise bad_request(f"Accept {GRAPHQL_JSON} or {JSON}.", 406)
        return await _answer(request, media)
    except ClientDisconnect:
        return Response(status_code=400)
    except Exception as error:
        return _refuse(request, error, GRAPHQL_JSON if media == GRAPHQL_JSON else JSON)


async def _answer(request: Request, media: str) -> Response:
    caller = await _admit(request)
    operation = await prepare(await _parameters(request))
    if operation.kind is OperationType.MUTATION and request.method != "POST":
        raise bad_request("Send a mutation with POST.", 405)
    if operation.kind is OperationType.SUBSCRIPTION:
        raise bad_request("A subscription needs a WebSocket, or `Accept: text/event-stream`.", 406)
    result = await operation.execute(Context(request.app.state.store, caller))
    return Response(encode(result), media_type=f"{media}; charset=utf-8")


async def _admit(request: Request) -> Caller:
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
    body = await _body(request)
    large = len(body) > _READ_IN_THREAD
    return from_json(await asyncio.to_thread(read_json, body) if large else read_json(body))


async def _body(request: Request) -> bytearray:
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


def _negotiate(accept: str) -> str | None:
    """The served type that the client weighs highest, or the first of equals."""
    weighed = [(_weight(options), media) for media, options in map(_media_type, accept.split(","))]
    served = [(weight, _SERVED[media]) for weight, media in weighed if weight and media in _SERVED]
    return max(served, key=lambda each: each[0])[1] if served else None


def _media_type(header: str) -> tuple[str, dict[str, str]]:
    media, *options = header.lower().split(";")
    pairs = (option.partition("=") for option in options)
    return media.strip(), {name.strip(): value.strip('" ') for name, _, value in pairs}


def _weight(options: dict[str, str]) -> float:
    try:
        return float(options.get("q", 1))
    except ValueError:
        return 0
