"""A process's one reader of the event log. It also keeps the rights of open streams current."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from models.columns import now
from rules.permissions import Caller
from schema.errors import Rejection, as_rejection
from services.access.callers import ACCESS_CHANGED, still_valid
from services.work.events import events_after, latest_sequence
from services.work.store import Store
from services.work.tasks import in_background
from services.work.wakeups import Wakeups
from subscriptions.inbox import Inbox
from subscriptions.sharing import Sharing

BATCH = 200

ACCESS_ENDED = Rejection("UNAUTHENTICATED", "The key or the sign-in has ended.", 401)
SHUTTING_DOWN = Rejection("UNAVAILABLE", "The server is shutting down.", 503)


class Listener:
    """A caller with a connection open. Its transport must stop once `ended` has its reason."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.checked = False
        self.ended: asyncio.Future[Rejection] = asyncio.get_running_loop().create_future()

    def end(self, reason: Rejection) -> None:
        if not self.ended.done():
            self.ended.set_result(reason)

    def current(self) -> Caller:
        if self.ended.done():
            raise self.ended.result().with_traceback(None)
        return self.caller


class Relay:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.sharing = Sharing(store, self.catch_up)
        self.position = 0
        """The last sequence handed on. It is kept only while someone listens."""
        self.epochs: Counter[str] = Counter()
        """By organisation, a number that grows whenever access changes."""
        self._listeners: set[Listener] = set()
        self._inboxes: dict[str, dict[str | None, set[Inbox]]] = {}
        self._due = asyncio.Event()
        self._waiting: list[asyncio.Future[Rejection | None]] = []
        self._idle = True
        self._closed = False

    @property
    def subscriptions(self) -> int:
        return sum(len(each) for topics in self._inboxes.values() for each in topics.values())

    @asynccontextmanager
    async def running(self, wakeups: Wakeups) -> AsyncIterator[None]:
        async def listen() -> None:
            async for _ in wakeups.listen():
                self._due.set()

        async with in_background(listen(), self._read_when_due()):
            yield

    def close(self) -> None:
        """End every stream, so that its client resumes on another server."""
        self._closed = True
        for listener in self._listeners:
            listener.end(SHUTTING_DOWN)

    @contextmanager
    def listening(self, caller: Caller) -> Iterator[Listener]:
        """The listener's rights are current from the next `catch_up` on."""
        listener = Listener(caller)
        if self._closed:
            listener.end(SHUTTING_DOWN)
        self._listeners.add(listener)
        try:
            yield listener
        finally:
            self._listeners.remove(listener)

    @contextmanager
    def delivering(self, inbox: Inbox, organisation_id: str, topic: str | None) -> Iterator[None]:
        topics = self._inboxes.setdefault(organisation_id, {})
        topics.setdefault(topic, set()).add(inbox)
        try:
            yield
        finally:
            topics[topic].remove(inbox)
            if not topics[topic]:
                del topics[topic]

    async def catch_up(self) -> None:
        """Return once all that was committed before this call has been acted on."""
        self._waiting.append(asyncio.get_running_loop().create_future())
        self._due.set()
        if failure := await self._waiting[-1]:
            raise failure.with_traceback(None)

    async def _read_when_due(self) -> None:
        while await self._due.wait():
            self._due.clear()
            waiting, self._waiting, failure = self._waiting, [], None
            try:
                await self._read()
            except Exception as error:
                # The position stays where it was, and the next wake-up tries again.
                failure = as_rejection(error)
            for each in waiting:
                if not each.done():
                    each.set_result(failure)

    async def _read(self) -> None:
        if not self._listeners:
            self._idle = True
            return
        if self._idle:
            self.position, self._idle = await self.store.read(None, latest_sequence), False
        while await self._hand_on_batch() == BATCH:
            pass

    async def _hand_on_batch(self) -> int:
        events = await self.store.read(None, events_after, self.position, BATCH)
        changed = {event.topic for event in events if event.kind == ACCESS_CHANGED}
        await self._authorise(changed)
        for organisation_id in changed:
            self.epochs[organisation_id] += 1
            for inboxes in self._inboxes.get(organisation_id, {}).values():
                for inbox in inboxes:
                    inbox.wake()
        for event in events:
            topics = self._inboxes.get(event.organisation_id, {})
            for inbox in (*topics.get(event.topic, ()), *topics.get(None, ())):
                inbox.put(event)
            self.position = event.sequence
        return len(events)

    async def _authorise(self, changed: set[str]) -> None:
        moment = now()
        doubted = [
            each
            for each in self._listeners
            if not each.checked
            or each.caller.organisation_id in changed
            or (each.caller.valid_until and each.caller.valid_until <= moment)
        ]
        if not doubted:
            return
        present = await self.store.read(None, still_valid, {each.caller for each in doubted})
        for listener in doubted:
            if caller := present[listener.caller]:
                listener.caller, listener.checked = caller, True
            else:
                listener.end(ACCESS_ENDED)
