"""`/graphql`, over HTTP, server-sent events and WebSocket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.routing import Route

from web.graphql import http
from web.graphql.quotas import Quotas

ROUTES = [Route("/graphql", http.answer, methods=["GET", "POST"])]


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.quotas = Quotas()
    yield
