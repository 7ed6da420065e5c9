"""Who hears a topic: busy subscribers one by one, and waiting ones in parties.

A party sends a shared frame to all its members in one loop, while their tasks sleep: waking a
thousand tasks costs twice what their writes do. In any case but the plain one, a member leaves
with the party's unsent events in its inbox, and its own task decides.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from models.work import Event
from subscriptions import inbox as inboxes
from subscriptions.inbox import Inbox
from subscriptions.sharing import Run


class Frame(NamedTuple):
    payload: str
    """An encoded GraphQL response."""
    cursor: int | None = None


Offer = Callable[[Frame], bool]
"""Sends a frame without waiting, and says whether it could."""
Begin = Callable[[Event], Run[Frame | None] | None]
"""The shared run that makes an event's frame, if there can be one."""


class Member(NamedTuple):
    id: str
    offer: Offer
    woken: asyncio.Future[None]


@dataclass(slots=True, eq=False)
class _Party:
    kind: Hashable
    begin: Begin
    members: dict[Inbox, Member] = field(default_factory=dict)
    unsent: deque[Event] = field(default_factory=deque)


class Topic:
    def __init__(self) -> None:
        self.size = 0
        self._busy: set[Inbox] = set()
        self._party_of: dict[Inbox, _Party] = {}
        self._parties: set[_Party] = set()
        self._open: dict[Hashable, _Party] = {}
        """By kind, the party that has sent everything, and so can be joined."""

    def add(self, inbox: Inbox) -> None:
        self.size += 1
        self._busy.add(inbox)

    def remove(self, inbox: Inbox) -> None:
        self.size -= 1
        if inbox in self._party_of:
            self._release(inbox)
        self._busy.remove(inbox)

    def wait(self, inbox: Inbox, member: Member, kind: Hashable, begin: Begin) -> None:
        """For a subscriber who has had every event. Those of one kind get the same frames."""
        party = self._open.get(kind) or _Party(kind, begin)
        self._open[kind] = self._party_of[inbox] = party
        self._parties.add(party)
        self._busy.remove(inbox)
        party.members[inbox] = member

    def put(self, event: Event) -> None:
        for inbox in self._busy:
            inbox.put(event)
        self._open.clear()
        for party in list(self._parties):
            party.unsent.append(event)
            if len(party.unsent) == 1:
                self._begin(party)
            elif len(party.unsent) > inboxes.MAX_QUEUED:
                self._disband(party)

    def wake(self) -> None:
        for inbox in list(self._party_of):
            self._release(inbox)

    def _begin(self, party: _Party) -> None:
        if run := party.begin(party.unsent[0]):
            # Never at once, so that a backlog of finished runs does not recurse.
            run.when_done(partial(asyncio.get_running_loop().call_soon, self._send, party, run))
        else:
            self._disband(party)

    def _send(self, party: _Party, run: Run[Frame | None]) -> None:
        frame = None if run.failure or run.personal else run.value
        for inbox, (member_id, offer, _) in list(party.members.items()):
            if frame is None or member_id in run.not_for or not offer(frame):
                self._release(inbox)
        party.unsent.popleft()
        if party.members and party.unsent:
            self._begin(party)
        elif party.members:
            self._reopen(party)

    def _reopen(self, party: _Party) -> None:
        """Parties that fell out of step under load become one again."""
        other = self._open.setdefault(party.kind, party)
        if other is not party:
            other.members |= party.members
            self._party_of |= dict.fromkeys(party.members, other)
            self._parties.remove(party)

    def _disband(self, party: _Party) -> None:
        for inbox in list(party.members):
            self._release(inbox)

    def _release(self, inbox: Inbox) -> None:
        party = self._party_of.pop(inbox)
        woken = party.members.pop(inbox).woken
        self._busy.add(inbox)
        for event in party.unsent:
            inbox.put(event)
        if not woken.done():
            woken.set_result(None)
        if not party.members:
            self._parties.remove(party)
            if self._open.get(party.kind) is party:
                del self._open[party.kind]
