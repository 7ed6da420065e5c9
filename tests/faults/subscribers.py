"""Subscribers that resume from their cursor after any break."""

import asyncio
import contextlib
import json
import random
import threading
from dataclasses import dataclass, field

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

PADDING = "x" * 100_000
"""An alias that makes frames large, so that a server soon feels a stall."""


@dataclass
class Subscriber:
    topic: str | None
    """A dataset, or None for the whole organisation."""
    habit: str = "steady"
    """It can also "stall" or "flap", until it is set back."""
    cursors: list = field(default_factory=list)
    errors: list = field(default_factory=list)

    def query(self):
        source = f'datasetChanged(id: "{self.topic}", ' if self.topic else "organisationChanged("
        padding = f"{PADDING}: kind" if self.habit == "stall" else ""
        return (
            f"subscription($after: String) {{ e: {source}after: $after) {{ cursor {padding} }} }}"
        )


class Audience:
    """All of them follow the log from the sequence `start`, on one event loop."""

    def __init__(self, stage, start):
        self._stage, self._start, self.subscribers = stage, start, []
        self._loop, self._tasks = asyncio.new_event_loop(), []
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()

    def add(self, subscriber):
        self.subscribers.append(subscriber)
        self._loop.call_soon_threadsafe(
            lambda: self._tasks.append(asyncio.create_task(self._follow(subscriber)))
        )
        return subscriber

    def close(self):
        async def cancel():
            for task in self._tasks:
                task.cancel()
            return await asyncio.gather(*self._tasks, return_exceptions=True)

        endings = asyncio.run_coroutine_threadsafe(cancel(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert all(isinstance(each, asyncio.CancelledError) for each in endings), endings

    async def _follow(self, subscriber):
        while True:
            if urls := list(self._stage.urls.values()):
                with contextlib.suppress(OSError, EOFError, WebSocketException):
                    await self._connect(subscriber, random.choice(urls))
            await asyncio.sleep(random.uniform(0.05, 0.2))

    async def _connect(self, subscriber, url):
        options = {"subprotocols": ["graphql-transport-ws"], "proxy": None, "max_queue": 1}
        socket = await connect(f"{url.replace('http', 'ws', 1)}/graphql", **options)
        try:
            hello = {"authorization": f"Bearer {self._stage.key}"}
            await socket.send(json.dumps({"type": "connection_init", "payload": hello}))
            await socket.recv()
            after = str(subscriber.cursors[-1] if subscriber.cursors else self._start)
            operation = {"query": subscriber.query(), "variables": {"after": after}}
            await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": operation}))
            await _listen(subscriber, socket)
        finally:
            socket.transport.abort()


async def _listen(subscriber, socket):
    async for text in socket:
        frame = json.loads(text)
        errors = frame["payload"] if frame["type"] == "error" else frame["payload"].get("errors")
        if errors:
            subscriber.errors += [e for e in errors if e["extensions"]["code"] != "UNAVAILABLE"]
            return
        subscriber.cursors.append(int(frame["payload"]["data"]["e"]["cursor"]))
        while subscriber.habit == "stall":  # noqa: ASYNC110 - another thread ends it
            await asyncio.sleep(0.1)
        if subscriber.habit == "flap" and random.random() < 0.3:
            return
