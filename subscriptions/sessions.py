"""Changes to improvement sessions."""

from collections.abc import AsyncIterator

import strawberry

from schema.context import Info
from schema.sessions import ImprovementSession, SessionEvent
from subscriptions.feeds import Feed, existing, subscription


@strawberry.type
class Subscriptions:
    @subscription(SessionEvent, "Each transition of a session, and the progress of its steps.")
    async def session_changed(
        self, info: Info, id: strawberry.ID, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(SessionEvent, await existing(info, ImprovementSession, id), after)
