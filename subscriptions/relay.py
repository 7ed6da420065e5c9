"""A process's one reader of the event log. It also keeps the rights of open streams current."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, datetime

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
from subscriptions.topics import Topic

BATCH = 200
NEVER = datetime.max.replace(tzinfo=UTC)

ACCESS_ENDED = Rejection("UNAUTHENTICATED", "The key or the sign-in has ended.", 401)
SHUTTING_DOWN = Rejection("UNAVAILABLE", "The server is shutting down.", 503)


class Listener:
    """A caller with a connection open. Its transport must stop once `ended` has its reason."""

    def __init__(self, caller: Caller) -> None:
        self.caller = caller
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
        self._unchecked: set[Listener] = set()
        self._first_expiry = NEVER
        self._topics: dict[str, dict[str | None, Topic]] = {}
        self._due = asyncio.Event()
        self._waiting: list[asyncio.Future[Rejection | None]] = []
        self._idle = True
        self._closed = False

    @property
    def subscriptions(self) -> int:
        return sum(each.size for topics in self._topics.values() for each in topics.values())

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
        self._unchecked.add(listener)
        try:
            yield listener
        finally:
            self._listeners.remove(listener)
            self._unchecked.discard(listener)

    @contextmanager
    def delivering(self, inbox: Inbox, organisation_id: str, name: str | None) -> Iterator[Topic]:
        topics = self._topics.setdefault(organisation_id, {})
        topic = topics.get(name) or topics.setdefault(name, Topic())
        topic.add(inbox)
        try:
            yield topic
        finally:
            topic.remove(inbox)
            if not topic.size:
                del topics[name]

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
            self.sharing = Sharing(self.store, self.catch_up)  # access may have changed unseen
            self.position, self._idle = await self.store.read(None, latest_sequence), False
        while await self._hand_on_batch() == BATCH:
            pass

    async def _hand_on_batch(self) -> int:
        events = await self.store.read(None, events_after, self.position, BATCH)
        changed = {event.topic for event in events if event.kind == ACCESS_CHANGED}
        await self._authorise(changed)
        for organisation_id in changed:
            self.epochs[organisation_id] += 1
            for topic in self._topics.get(organisation_id, {}).values():
                topic.wake()
        for event in events:
            topics = self._topics.get(event.organisation_id, {})
            for name in topics.keys() & {event.topic, None}:
                topics[name].put(event)
            self.position = event.sequence
        return len(events)

    async def _authorise(self, changed: set[str]) -> None:
        """Adds to `changed` the organisations in which a key or a sign-in has expired."""
        doubted = self._doubted(changed)
        if not doubted:
            return
        present = await self.store.read(None, still_valid, {each.caller for each in doubted})
        self._unchecked -= doubted
        for listener in doubted:
            if caller := present[listener.caller]:
                listener.caller = caller
                self._first_expiry = min(self._first_expiry, _expiry(listener))
            else:
                listener.end(ACCESS_ENDED)
                changed.add(listener.caller.organisation_id)

    def _doubted(self, changed: set[str]) -> set[Listener]:
        """Looks through all listeners only after a change of access or an expiry."""
        if changed or self._first_expiry <= now():
            moment = now()
            expiries = {each: _expiry(each) for each in self._listeners}
            self._first_expiry = min((at for at in expiries.values() if at > moment), default=NEVER)
            self._unchecked |= {
                each
                for each, at in expiries.items()
                if at <= moment or each.caller.organisation_id in changed
            }
        return set(self._unchecked)


def _expiry(listener: Listener) -> datetime:
    return listener.caller.valid_until or NEVER
