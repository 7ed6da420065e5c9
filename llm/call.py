"""One attempt at one model call. Importing this is cheap: provider libraries load on use."""

import asyncio
import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from llm.messages import Connection, Reply, Request
from llm.providers import PROVIDERS

if TYPE_CHECKING:
    from llm.providers.client import Client

_clients: "dict[asyncio.AbstractEventLoop, dict[Connection, asyncio.Task[Client]]]" = {}
_closers: dict[asyncio.AbstractEventLoop, asyncio.Task[None]] = {}
# Two threads that import the same package can see it half loaded.
_loading = threading.Lock()


def known_provider(name: str) -> bool:
    return name in PROVIDERS


async def call(
    connection: Connection, request: Request, on_text: Callable[[str], None] | None = None
) -> Reply:
    """Ask once, within the request's timeout, and raise `ProviderError` for any failure.

    With `on_text`, the reply's text is also passed to it piece by piece as it arrives.
    """
    client = await client_for(connection)
    return await client.ask(request, on_text)


def warm(connection: Connection) -> None:
    """Block until the libraries that the connection needs are loaded. It sends nothing."""
    with _loading, _collector_paused():
        from llm.providers.client import warm_up

        warm_up(connection)


async def close_clients() -> None:
    """Close the running loop's connections. The end of `asyncio.run` does so by itself."""
    if closer := _closers.get(asyncio.get_running_loop()):
        closer.cancel()
        await asyncio.wait([closer])


async def client_for(connection: Connection) -> "Client":
    """Calls that arrive together share one client. One that failed to open is opened anew."""
    loop = asyncio.get_running_loop()
    if loop not in _clients:
        _clients[loop], _closers[loop] = {}, loop.create_task(_close_when_cancelled(loop))
    clients = _clients[loop]
    task = clients.get(connection)
    if task is None or (task.done() and (task.cancelled() or task.exception())):
        task = clients[connection] = asyncio.create_task(asyncio.to_thread(_open, connection))
    return await asyncio.shield(task)


async def _close_when_cancelled(loop: asyncio.AbstractEventLoop) -> None:
    try:
        await loop.create_future()
    finally:
        del _closers[loop]
        for client in await asyncio.gather(*_clients.pop(loop).values(), return_exceptions=True):
            if not isinstance(client, BaseException):
                await client.http.aclose()


def _open(connection: Connection) -> "Client":
    warm(connection)
    from llm.providers.client import Client

    return Client(connection)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The libraries' classes live for ever: scanning them for garbage is waste, now and later."""
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()
        gc.enable()
