"""Carries wake-ups without Redis: over a pipe to the worker child, and by watching SQLite."""

import asyncio
import contextlib
import socket
import sqlite3

import sqlalchemy as sa
from broadcaster import BroadcastBackend, Event

from services.work.tasks import in_background

CHANNEL = "wake"
LOOK_SECONDS = 0.1


class OneChannel(BroadcastBackend):
    """A backend that hears one channel for as long as it is connected."""

    connected = True

    def __init__(self) -> None:
        self._heard = asyncio.Event()
        self._stack = contextlib.AsyncExitStack()

    async def disconnect(self) -> None:
        await self._stack.aclose()

    async def subscribe(self, group: str) -> None:
        """`connect` has done it."""

    async def unsubscribe(self, group: str) -> None:
        """`disconnect` will do it."""

    async def next_published(self) -> Event:
        await self._heard.wait()
        self._heard.clear()
        return Event(CHANNEL, "")


class LocalBackend(OneChannel):
    def __init__(self, engine: sa.Engine) -> None:
        super().__init__()
        self._engine = engine
        self._pipes: set[socket.socket] = set()

    async def connect(self) -> None:
        if self._engine.dialect.name == "sqlite":
            # Never waiting for a lock, a look takes microseconds and can stay on the event loop.
            watcher = sqlite3.connect(self._engine.url.database or "", timeout=0)
            self._stack.callback(watcher.close)
            await self._stack.enter_async_context(in_background(self._watch(watcher)))

    async def publish(self, channel: str, message: str) -> None:
        for pipe in self._pipes:
            with contextlib.suppress(OSError):  # full of wake-ups already, or closed
                pipe.send(b"!")

    async def exchange(self, pipe: socket.socket) -> None:
        pipe.setblocking(False)
        self._pipes.add(pipe)
        try:
            with contextlib.suppress(ConnectionError):
                while await asyncio.get_running_loop().sock_recv(pipe, 4096):
                    self._heard.set()
        finally:
            self._pipes.discard(pipe)

    async def _watch(self, watcher: sqlite3.Connection) -> None:
        seen = None
        while True:
            with contextlib.suppress(sqlite3.OperationalError):
                version = watcher.execute("PRAGMA data_version").fetchall()
                if version != seen:
                    seen = version
                    self._heard.set()
            await asyncio.sleep(LOOK_SECONDS)
