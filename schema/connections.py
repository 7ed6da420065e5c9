"""Relay connections over a use case's listing."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import strawberry
from strawberry.types.base import StrawberryOptional

from rules.errors import ErrorCode, Refusal
from schema.context import Info
from schema.views import field, resolved
from services.work.paging import Listing
from services.work.transaction import Tx

Row = TypeVar("Row")
T = TypeVar("T")


@strawberry.type(description="Where a page ends.")
class PageInfo:
    has_next_page: bool = field("Whether more items follow.")
    end_cursor: str | None = field("Pass it as `after` for the next page.")


@strawberry.type(description="An item with its place in the list.")
class Edge(Generic[T]):
    cursor: str = field("Pass it as `after` to go on after this item.")
    node: T = field("The item.")


@strawberry.type(description="A page of a list: 50 items unless `first` asks for up to 1,000.")
class Connection(Generic[T]):
    nodes: list[T] = field("The items.")
    page_info: PageInfo = field("Where this page ends.")
    cursors: strawberry.Private[list[str]]
    listing: strawberry.Private[Listing[Any] | None]

    @resolved("The items with their cursors.")
    def edges(self) -> list[Edge[T]]:
        return [Edge(cursor=c, node=n) for c, n in zip(self.cursors, self.nodes, strict=True)]

    @resolved("The number of items on all pages.")
    async def total_count(self, info: Info) -> int:
        return await info.context.read(self.listing.count) if self.listing else 0


async def connect(
    info: Info,
    view: Callable[[Row], T],
    use_case: Callable[[Tx], Listing[Row]],
    first: int | None,
    after: str | None,
) -> Connection[T]:
    """A forbidden list that cannot be null is empty, or its refusal would null its whole parent."""

    def read(tx: Tx) -> Connection[T]:
        listing = use_case(tx)
        page = listing.page(tx, first, after)
        end = PageInfo(
            has_next_page=page.has_next, end_cursor=page.cursors[-1] if page.items else None
        )
        nodes = [view(row) for row in page.items]
        return Connection(nodes=nodes, page_info=end, cursors=page.cursors, listing=listing)

    try:
        return await info.context.read(read)
    except Refusal as refusal:
        nulls_parent = info.path.prev and not isinstance(info.return_type, StrawberryOptional)
        if refusal.code is not ErrorCode.FORBIDDEN or not nulls_parent:
            raise
    end = PageInfo(has_next_page=False, end_cursor=None)
    return Connection(nodes=[], page_info=end, cursors=[], listing=None)
