"""The caller's own notifications."""

from collections.abc import AsyncIterator

import strawberry

from schema.context import Info
from schema.notifications import NotificationEvent
from subscriptions.feeds import Feed, subscription


@strawberry.type
class Subscriptions:
    @subscription(NotificationEvent, "Each notification of the caller, and each marking as read.")
    async def notifications_changed(
        self, info: Info, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(NotificationEvent, info.context.caller.member_id, after)
