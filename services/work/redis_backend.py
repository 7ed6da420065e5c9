"""Carries wake-ups over one Redis channel, and outlasts Redis going away."""

import asyncio
import contextlib
import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import redis
import redis.asyncio

from models.engine import read_url
from services.work.local_backend import CHANNEL, OneChannel
from services.work.settings import Settings
from services.work.tasks import in_background

RETRY_SECONDS = 0.5
QUIET_SECONDS = 5.0
TIMEOUTS: dict[str, Any] = {"socket_connect_timeout": 1, "socket_timeout": 2}
FAILURES = (redis.RedisError, OSError)

log = logging.getLogger("redraft.redis")


def namespace_of(settings: Settings) -> str:
    """Keeps installations apart that share one Redis."""
    return f"redraft:{read_url(settings.database()).database}"


class RedisBackend(OneChannel):
    def __init__(self, url: str, namespace: str) -> None:
        super().__init__()
        self._client = redis.asyncio.Redis.from_url(url, **TIMEOUTS)
        self._channel = f"{namespace}:{CHANNEL}"
        self._sender = secrets.token_hex(8).encode()

    async def connect(self) -> None:
        self._stack.push_async_callback(self._client.aclose)
        await self._stack.enter_async_context(in_background(self._stay_subscribed()))

    async def publish(self, channel: str, message: str) -> None:
        with contextlib.suppress(*FAILURES):
            await self._client.publish(self._channel, self._sender)

    async def _stay_subscribed(self) -> None:
        while True:
            try:
                await self._hear()
            except FAILURES as error:
                if self.connected:
                    log.warning("Redis cannot be used, so changes show more slowly: %s", error)
                self.connected = False
                await asyncio.sleep(RETRY_SECONDS)

    async def _hear(self) -> None:
        """The confirmation of the subscription wakes too, for what was missed before it."""
        async with self._client.pubsub() as channel:
            await channel.subscribe(self._channel)
            while True:
                message = await channel.get_message(timeout=QUIET_SECONDS)
                if message is None:
                    await channel.ping()
                    if not await channel.get_message(timeout=QUIET_SECONDS):
                        raise redis.TimeoutError("It does not answer.")
                elif message["data"] == self._sender:
                    continue
                if not self.connected:
                    log.info("Redis is back")
                self.connected = True
                self._heard.set()


def publisher(url: str, namespace: str) -> Callable[[], None]:
    """A `wake` for a process that only writes. The last wake-up is sent before it exits."""
    client = redis.Redis.from_url(url, **TIMEOUTS)
    sender, queued = ThreadPoolExecutor(1, "redraft-wake"), threading.Lock()

    def send() -> None:
        queued.release()
        with contextlib.suppress(*FAILURES):
            client.publish(f"{namespace}:{CHANNEL}", "")

    def wake() -> None:
        if queued.acquire(blocking=False):
            with contextlib.suppress(RuntimeError):  # the interpreter is exiting
                sender.submit(send)

    return wake
