"""What the subscription to a knowledge base delivers."""

import strawberry

from schema.context import Info
from schema.events import Change
from schema.knowledge import KnowledgeBase
from schema.views import require_node, resolved


@strawberry.type(description="A change to a knowledge base, or a step of its embedding.")
class KnowledgeBaseEvent(Change):
    @resolved("The knowledge base as it is now.")
    async def knowledge_base(self, info: Info) -> KnowledgeBase:
        return await require_node(info, self.row.topic)
