"""OTLP over HTTP: `/v1/traces` and `/v1/logs`."""

import asyncio
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from schema.errors import Rejection
from services.traces.ingest import ingest_spans
from services.traces.ratings import ingest_evaluations
from services.traces.senders import Rejected
from services.work.transaction import chunks
from web.programs import Failure, admit, failure_of, read_body

JSON, PROTOBUF = "application/json", "application/x-protobuf"
_PER_TRANSACTION = 5000
_RPC_CODES = {401: 16, 403: 7, 413: 8, 429: 8, 500: 13, 503: 14}
_INVALID_ARGUMENT = 3


async def export(signal: str, request: Request) -> Response:
    media = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        return Response(await _accept(signal, request, media), media_type=media)
    except ClientDisconnect:
        return Response(status_code=400)
    except Exception as error:
        return _refuse(failure_of(request, error), PROTOBUF if media == PROTOBUF else JSON)


async def _accept(signal: str, request: Request, media: str) -> bytes:
    from web.otlp.decoding import read_export, write_response

    caller, store = await admit(request), request.app.state.store
    encoding = request.headers.get("content-encoding", "identity").lower()
    if media not in (JSON, PROTOBUF) or encoding not in ("identity", "gzip"):
        raise Rejection("BAD_REQUEST", f"Send {PROTOBUF} or {JSON}, plain or as gzip.", 415)
    body = bytes(await read_body(request))
    sent = await asyncio.to_thread(read_export, signal, body, media == JSON, encoding == "gzip")
    for spans in chunks(sorted(sent.spans, key=lambda span: span.trace_id), _PER_TRANSACTION):
        await store.write(caller, ingest_spans, spans, sent.rejected)
    # An evaluation that came as an event of a span is no reason to call the span rejected.
    unrated = Rejected(reasons=sent.rejected.reasons) if signal == "traces" else sent.rejected
    for evaluations in chunks(sent.evaluations, _PER_TRANSACTION // 10):
        await store.write(caller, ingest_evaluations, evaluations, unrated)
    return write_response(signal, sent.rejected, media == JSON)


def _refuse(failure: Failure, media: str) -> Response:
    from google.rpc.status_pb2 import Status  # type: ignore[import-untyped]

    from web.otlp.decoding import encoded

    status = Status(code=_RPC_CODES.get(failure.status, _INVALID_ARGUMENT), message=failure.message)
    return Response(encoded(status, media == JSON), failure.status, failure.headers, media)


ROUTES = [
    Route(f"/v1/{signal}", partial(export, signal), methods=["POST"])
    for signal in ("traces", "logs")
]
