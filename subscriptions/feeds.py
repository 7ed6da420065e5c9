"""How a subscription is declared.

Its resolver is an async generator. Whatever that yields goes to its one subscriber, except a
`Feed`, which stands for the log's events from then on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import strawberry

from rules.errors import not_found
from schema.context import Info
from schema.events import Change
from schema.views import Node, find_node


@dataclass(frozen=True, slots=True)
class Feed:
    view: type[Change]
    topic: str | None
    """The id of a node or of the caller's own member, or None for all that the caller may see."""
    after: str | None


def subscription(delivers: type, description: str) -> Callable[[Callable[..., Any]], Any]:
    """Decorates a resolver whose subscribers get values of the type `delivers`."""
    return lambda resolve: strawberry.subscription(
        resolve, graphql_type=delivers, description=description
    )


async def existing(info: Info, kind: type[Node], node_id: str) -> str:
    """The id, if it names something of this kind that the caller may see."""
    if not isinstance(await find_node(info, node_id), kind):
        raise not_found("That id")
    return node_id
