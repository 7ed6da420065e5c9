"""One subscription's events, in order: from the relay, or from the log when it is behind."""

from collections import deque

from models.work import Event

MAX_QUEUED = 256


class Inbox:
    def __init__(self, after: int) -> None:
        self.queued: deque[Event] = deque()
        self.missed_after: int | None = after
        """Set while the events after this sequence have to be read from the log."""

    def put(self, event: Event) -> None:
        if self.missed_after is None and len(self.queued) >= MAX_QUEUED:
            self.missed_after = self.queued[0].sequence - 1
            self.queued.clear()
        if self.missed_after is None:
            self.queued.append(event)
