"""Counts and logs requests by their route's pattern, since a path or a query can hold secrets."""

import logging
import time
from http import HTTPMethod

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

REQUESTS = Histogram(
    "redraft_http_response_seconds",
    "Time until a response begins.",
    ["method", "route", "status"],
)

log = logging.getLogger("redraft.http")


def observed(app: ASGIApp) -> ASGIApp:
    async def observe(scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def sending(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.start":
                _record(scope, message["status"], time.perf_counter() - began)

        await app(scope, receive, sending if scope["type"] == "http" else send)

    return observe


def _record(scope: Scope, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "other")
    REQUESTS.labels(method, route, status).observe(seconds)
    facts = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
    level = logging.WARNING if status >= 500 else logging.DEBUG
    log.log(level, "Answered a request", extra={"facts": facts})
