"""One subscription's events, in order: from the relay, or from the log when it is behind."""

import asyncio
from collections import deque
from collections.abc import Callable

from models.work import Event

MAX_QUEUED = 256

Prepare = Callable[[Event, Callable[[], None]], None]
"""Begins an event's answer, and calls back when it is there."""


class Inbox:
    def __init__(self, after: int, prepare: Prepare) -> None:
        self._prepare = prepare
        self.queued: deque[Event] = deque()
        self.missed_after: int | None = after
        """Set while the events after this sequence have to be read from the log."""
        self._waiter: asyncio.Future[None] | None = None

    def put(self, event: Event) -> None:
        if self.missed_after is None and len(self.queued) >= MAX_QUEUED:
            self.missed_after = self.queued[0].sequence - 1
            self.queued.clear()
        if self.missed_after is not None:
            self.wake()
            return
        self.queued.append(event)
        if len(self.queued) == 1 and self._waiter:
            # Waking a thousand tasks only to have them wait for one answer doubles the cost.
            self._prepare(event, self.wake)

    def wake(self) -> None:
        waiter, self._waiter = self._waiter, None
        if waiter and not waiter.done():
            waiter.set_result(None)

    def woken(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter
