"""Tells whoever waits, in any process, that a commit may have released events or jobs.

A wake-up carries nothing and may be spurious or lost: listeners read the database to learn more.
"""

import asyncio
import contextlib
import socket
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from typing import TYPE_CHECKING

from broadcaster import Broadcast

from services.work.local_backend import CHANNEL, LocalBackend
from services.work.store import Store
from services.work.tasks import in_background

if TYPE_CHECKING:
    from services.work.redis_backend import RedisBackend

POLL_SECONDS = 1.0


class Wakeups:
    def __init__(self) -> None:
        self._listeners: set[asyncio.Event] = set()
        self._ring_soon: Callable[[], object] = lambda: None
        self._backend: LocalBackend | RedisBackend | None = None

    def notify(self) -> None:
        """For the store's `wake`: safe from any thread, and it neither blocks nor fails."""
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._ring_soon()

    async def listen(self) -> AsyncGenerator[None]:
        """Yields at once, then soon after each commit. Commits made meanwhile count as one."""
        rung = asyncio.Event()
        self._listeners.add(rung)
        try:
            while True:
                rung.clear()
                yield
                await rung.wait()
        finally:
            self._listeners.discard(rung)

    @property
    def connected(self) -> bool:
        """False while other processes' commits show only at the next poll."""
        return self._backend is not None and self._backend.connected

    @contextlib.asynccontextmanager
    async def running(self, store: Store) -> AsyncIterator[None]:
        loop, unsent = asyncio.get_running_loop(), asyncio.Event()
        self._backend = _backend_for(store)

        def committed() -> None:
            self._ring()
            unsent.set()

        async with (
            Broadcast(backend=self._backend) as broadcast,
            in_background(self._receive(broadcast), _send(broadcast, unsent), self._poll()),
        ):
            self._ring_soon = lambda: loop.call_soon_threadsafe(committed)
            try:
                yield
            finally:
                self._ring_soon = lambda: None

    async def exchange(self, pipe: socket.socket) -> None:
        """Pass wake-ups between a server and its worker child, until the other end closes."""
        assert isinstance(self._backend, LocalBackend), "with Redis there is no child"
        await self._backend.exchange(pipe)

    def _ring(self) -> None:
        for listener in self._listeners:
            listener.set()

    async def _receive(self, broadcast: Broadcast) -> None:
        async with broadcast.subscribe(CHANNEL) as subscriber:
            while await subscriber.get():
                self._ring()

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            self._ring()


async def _send(broadcast: Broadcast, unsent: asyncio.Event) -> None:
    while await unsent.wait():
        unsent.clear()
        await broadcast.publish(CHANNEL, "")


def _backend_for(store: Store) -> "LocalBackend | RedisBackend":
    if store.settings.redis_url is None:
        return LocalBackend(store.engine)
    from services.work.redis_backend import RedisBackend, namespace_of

    return RedisBackend(store.settings.redis_url.get_secret_value(), namespace_of(store.settings))
