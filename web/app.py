"""The application, gathered from the `ROUTES` and `lifespan` of every module in this folder."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from starlette.applications import Starlette
from starlette.routing import BaseRoute, Mount
from starlette.types import ASGIApp

import web
from models.discovery import modules_of
from services.work.store import Store
from services.work.wakeups import Wakeups
from web.headers import with_security_headers


class _Application(Starlette):
    def build_middleware_stack(self) -> ASGIApp:
        # Outermost, so that the answer to a crash has the headers too.
        return with_security_headers(super().build_middleware_stack())


def create_app(store: Store, wakeups: Wakeups) -> Starlette:
    """`wakeups` must be running for as long as the application is."""
    parts = [each for each in modules_of(web) if hasattr(each, "ROUTES")]

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for part in parts:
                if hasattr(part, "lifespan"):
                    await stack.enter_async_context(part.lifespan(app))
            yield

    routes = sorted((route for part in parts for route in part.ROUTES), key=_breadth)
    app = _Application(routes=routes, lifespan=lifespan)
    app.state.store = store
    app.state.wakeups = wakeups
    return app


def _breadth(route: BaseRoute) -> tuple[bool, int]:
    """Routes that take everything below a path go last, and the shortest of them last of all."""
    path: str = getattr(route, "path", "")
    if isinstance(route, Mount) or path.endswith(":path}"):
        return True, -len(path.partition("{")[0].rstrip("/"))
    return False, 0
