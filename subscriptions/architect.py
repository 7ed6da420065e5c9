"""A chat with the Architect, as it goes on."""

from collections.abc import AsyncIterator

import strawberry

from schema.architect import ArchitectChat, ArchitectEvent
from schema.context import Info
from subscriptions.feeds import Feed, existing, subscription


@strawberry.type
class Subscriptions:
    @subscription(ArchitectEvent, "Each message, decision and change of turn in a chat.")
    async def architect_chat_changed(
        self, info: Info, id: strawberry.ID, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(ArchitectEvent, await existing(info, ArchitectChat, id), after)
