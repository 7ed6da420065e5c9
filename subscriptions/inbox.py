"""One subscription's events, in order: from the relay, or from the log when it is behind."""

import asyncio
from collections import deque

from models.work import Event

MAX_QUEUED = 256


class Inbox:
    def __init__(self, after: int) -> None:
        self.queued: deque[Event] = deque()
        self.missed_after: int | None = after
        """Set while the events after this sequence have to be read from the log."""
        self._waiter: asyncio.Future[None] | None = None

    def put(self, event: Event) -> None:
        if self.missed_after is None and len(self.queued) >= MAX_QUEUED:
            self.missed_after = self.queued[0].sequence - 1
            self.queued.clear()
        if self.missed_after is None:
            self.queued.append(event)
        self.wake()

    def wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def woken(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter
