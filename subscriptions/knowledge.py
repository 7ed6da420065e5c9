"""Changes to knowledge bases."""

from collections.abc import AsyncIterator

import strawberry
from strawberry import ID

from schema.context import Info
from schema.knowledge import KnowledgeBase
from schema.knowledge_events import KnowledgeBaseEvent
from subscriptions.feeds import Feed, existing, subscription


@strawberry.type
class Subscriptions:
    @subscription(KnowledgeBaseEvent, "Each change to a knowledge base, and its embedding.")
    async def knowledge_base_changed(
        self, info: Info, id: ID, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(KnowledgeBaseEvent, await existing(info, KnowledgeBase, id), after)
