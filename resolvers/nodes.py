"""Fields that belong to no area."""

from typing import cast

import strawberry

from schema.context import Info
from schema.views import Node, require_node, resolved
from services.work.events import latest_sequence


@strawberry.type
class Queries:
    @resolved("Anything by its id.")
    async def node(self, info: Info, id: strawberry.ID) -> Node | None:
        return await require_node(info, id)

    @resolved(
        "The cursor from before this query read anything. "
        "Subscribe with it as `after`, and no change is missed."
    )
    def cursor(self, info: Info) -> str:
        # Not a coroutine, so that it is called before the other fields begin to read.
        return cast(str, info.context.read_first(lambda tx: str(latest_sequence(tx))))
