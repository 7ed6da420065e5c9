"""Turns a feed into one subscriber's frames: in order, once each, and only those it may see."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import TypeVar, cast

from models.work import Event
from rules.errors import Refusal, invalid, not_found
from rules.permissions import Caller, Permission
from schema.context import Context, Info
from schema.errors import Rejection
from schema.views import find_node
from services.work.events import missed_events
from subscriptions.feeds import Feed
from subscriptions.inbox import Inbox
from subscriptions.relay import Listener, Relay
from subscriptions.sharing import Run, Work, rights_of
from subscriptions.topics import Frame, Member, Offer, Topic

T = TypeVar("T")

PAGE = 200
_MEMBER = "mem_"


@dataclass(slots=True)
class Subscriber:
    relay: Relay
    listener: Listener
    feed: Feed
    shape: str
    """Equal for subscribers whose `render` gives equal answers."""
    render: Callable[[Context, object], Awaitable[str]]
    offer: Offer
    """A frame that it takes is not yielded."""

    async def frames(self, start: int) -> AsyncGenerator[Frame]:
        """Follow the feed from its `after`, or else from `start`."""
        relay, organisation_id = self.relay, self.listener.caller.organisation_id
        after = start if self.feed.after is None else await _sequence(relay, self.feed.after)
        inbox = Inbox(after)
        with relay.delivering(inbox, organisation_id, self.feed.topic) as topic:
            checked = None
            while True:
                if checked != relay.epochs[organisation_id]:
                    checked = relay.epochs[organisation_id]
                    await self._require_topic()
                elif inbox.missed_after is not None:
                    async for event in self._missed(inbox):
                        if frame := await self._frame(event):
                            yield frame
                elif not inbox.queued:
                    await self._wait(topic, inbox)
                elif frame := await self._frame(inbox.queued.popleft()):
                    yield frame

    async def _missed(self, inbox: Inbox) -> AsyncGenerator[Event]:
        """The log up to the relay's position. What comes later is queued meanwhile."""
        after, through, inbox.missed_after = inbox.missed_after or 0, self.relay.position, None
        while after < through:
            page = await self.relay.store.read(
                self.listener.caller, missed_events, self.feed.topic, after, through, PAGE
            )
            if page is None:
                raise _reload("This cursor is too old.")
            for event in page:
                yield event
            after = page[-1].sequence if len(page) == PAGE else through

    async def _require_topic(self) -> None:
        topic = self.feed.topic
        if topic is None or topic == self.listener.caller.member_id:
            return
        if not await self._shared(topic, partial(_sees, topic=topic)):
            raise not_found("That id")

    def _wait(self, topic: Topic, inbox: Inbox) -> asyncio.Future[None]:
        caller, woken = self.listener.current(), asyncio.get_running_loop().create_future()
        member = Member(caller.member_id, self.offer, woken)
        topic.wait(inbox, member, (self.shape, rights_of(caller)), self._begin)
        return woken

    def _begin(self, event: Event) -> Run[Frame | None] | None:
        if event.topic.startswith(_MEMBER):
            return None
        caller = self.listener.caller
        key = (event.sequence, self.shape), self.relay.epochs[caller.organisation_id]
        return self.relay.sharing.begin(key, caller, partial(self._make_frame, event))

    async def _frame(self, event: Event) -> Frame | None:
        if _is_anothers(event.topic, self.listener.caller):
            return None
        frame = await self._shared((event.sequence, self.shape), partial(self._make_frame, event))
        if frame is None and self.feed.topic is not None:
            raise not_found("That id")
        return frame

    async def _make_frame(self, event: Event, context: Context) -> Frame | None:
        if not (event.topic.startswith(_MEMBER) or await _sees(context, event.topic)):
            return None
        return Frame(await self.render(context, self.feed.view.of(event)), event.sequence)

    async def _shared(self, key: object, work: Work[T]) -> T | None:
        """An answer is dropped and made again if access changed while it was being made."""
        while True:
            caller = self.listener.current()
            epoch = self.relay.epochs[caller.organisation_id]
            answer = await self.relay.sharing.answer((key, epoch), caller, work)
            if epoch == self.relay.epochs[self.listener.current().organisation_id]:
                return answer


def _is_anothers(topic: str, caller: Caller) -> bool:
    """A member's topic is that member's alone, whoever else may see the member."""
    return topic.startswith(_MEMBER) and topic != caller.member_id


async def _sees(context: Context, topic: str) -> bool:
    caller = context.caller
    if topic == caller.organisation_id:
        return caller.only_resource is None and caller.within_key(Permission.VIEW)
    try:
        # No field is being resolved here, and the context is all that `find_node` needs.
        return bool(await find_node(cast(Info, SimpleNamespace(context=context)), topic))
    except Refusal:
        return False


async def _sequence(relay: Relay, cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 20):
        raise invalid("This is not the cursor of an event.", "after")
    if int(cursor) > relay.position:
        await relay.catch_up()  # a resolver may have read the cursor just now
    if int(cursor) > relay.position:
        raise _reload("This cursor is ahead of the log, which may have been restored.")
    return int(cursor)


def _reload(why: str) -> Rejection:
    return Rejection("RELOAD_REQUIRED", f"{why} Reload, and subscribe after the new `cursor`.")
