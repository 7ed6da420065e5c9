"""What a load balancer and a monitor ask. No answer holds content, a name or an id."""

import asyncio
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from starlette.datastructures import State
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from services.work.backlog import Backlog, backlog
from services.work.store import Store, is_outage

DATABASE_SECONDS = 3


async def healthz(request: Request) -> Response:
    return JSONResponse({"status": "ok"})


async def readyz(request: Request) -> Response:
    """Ready while the database answers. Without Redis a server is slower, and still right."""
    state = request.app.state
    ready = await _backlog_of(state.store) is not None
    parts = {"status": ready, "database": ready}
    if state.store.settings.redis_url:
        parts["redis"] = state.wakeups.connected
    words = {name: "ok" if works else "unavailable" for name, works in parts.items()}
    return JSONResponse(words, 200 if ready else 503)


async def metrics(request: Request) -> Response:
    """The figures span organisations, so they need the operator's token and no member's key."""
    state = request.app.state
    token = state.store.settings.metrics_token
    if token is None:
        return PlainTextResponse("Set REDRAFT_METRICS_TOKEN to turn metrics on.\n", 404)
    given, wanted = request.headers.get("authorization", ""), f"Bearer {token.get_secret_value()}"
    if not secrets.compare_digest(given.encode(), wanted.encode()):
        challenge = {"WWW-Authenticate": "Bearer"}
        return PlainTextResponse("Send REDRAFT_METRICS_TOKEN as a bearer token.\n", 401, challenge)
    present = _Present(state, await _backlog_of(state.store))
    body = generate_latest(REGISTRY) + generate_latest(present)
    return Response(body, media_type=CONTENT_TYPE_LATEST)


async def _backlog_of(store: Store) -> Backlog | None:
    """None while the database cannot be used."""
    try:
        return await asyncio.wait_for(store.read(None, backlog), DATABASE_SECONDS)
    except Exception as error:
        if isinstance(error, TimeoutError) or is_outage(error):
            return None
        raise


@dataclass(frozen=True, slots=True)
class _Present:
    state: State
    backlog: Backlog | None

    def collect(self) -> Iterator[Metric]:
        state, work = self.state, self.backlog
        yield _gauge("subscriptions", "Open on this server.", state.relay.subscriptions)
        yield _gauge("database_up", "Whether the database answers.", work is not None)
        if state.store.settings.redis_url:
            yield _gauge("redis_up", "Whether Redis answers.", state.wakeups.connected)
        if work:
            yield _gauge("jobs_running", "Jobs that a process holds.", work.running)
            yield _gauge("jobs_waiting", "Jobs that are due and not taken.", work.waiting)
            yield _gauge("job_wait_seconds", "How long the oldest has waited.", work.longest_wait)
            yield CounterMetricFamily("redraft_events", "Events written.", work.events)


def _gauge(name: str, description: str, value: float) -> Metric:
    return GaugeMetricFamily(f"redraft_{name}", description, value)


ROUTES = [Route("/healthz", healthz), Route("/readyz", readyz), Route("/metrics", metrics)]
