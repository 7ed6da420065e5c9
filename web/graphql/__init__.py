"""`/graphql`, over HTTP, server-sent events and WebSocket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute

from subscriptions.relay import Relay
from web.graphql import http, websocket
from web.graphql.quotas import Quotas

ROUTES = [
    Route("/graphql", http.answer, methods=["GET", "POST"]),
    WebSocketRoute("/graphql", websocket.serve),
]


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.quotas = Quotas()
    app.state.relay = Relay(app.state.store)
    async with app.state.relay.running(app.state.wakeups):
        yield
