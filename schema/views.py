"""GraphQL types as views of rows and values, and the `Node` interface."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import strawberry
from strawberry.types import get_object_definition

from rules.errors import not_found
from schema.context import Info
from services.work.transaction import Tx

Row = TypeVar("Row")
V = TypeVar("V", bound="type[View[Any]]")
F = TypeVar("F", bound=Callable[..., Any])
E = TypeVar("E", bound=Enum)

_NODES: dict[str, tuple["type[View[Any]]", Callable[[Tx, list[str]], Mapping[str, Any]]]] = {}


class View(Generic[Row]):
    """A field without a resolver reads the attribute of the same name from `row`."""

    row: Row

    @classmethod
    def of(cls, row: Row) -> Self:
        view = object.__new__(cls)
        view.row = row
        return view

    @classmethod
    def maybe(cls, row: Row | None) -> Self | None:
        return None if row is None else cls.of(row)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            return getattr(self.row, name)


def field(description: str, **options: Any) -> Any:
    """A field that is an attribute."""
    return strawberry.field(description=description, **options)


def resolved(description: str, **options: Any) -> Callable[[F], F]:
    """A field that the decorated method computes."""
    decorator: Callable[[F], F] = strawberry.field(description=description, **options)
    return decorator


def optional(description: str) -> Any:
    """An input field that may be left out, which is not the same as null."""
    return strawberry.field(description=description, default=strawberry.UNSET)


def enum(kind: type[E], description: str, name: str | None = None) -> None:
    strawberry.enum(kind, name=name, description=description)


def given(value: Any) -> Any:
    """An input object as plain data, without the fields that were left out."""
    if isinstance(value, list):
        return [given(item) for item in value]
    if not is_dataclass(value):
        return value
    items = ((each.name, getattr(value, each.name)) for each in fields(value))
    return {name: given(item) for name, item in items if item is not strawberry.UNSET}


def extends(*bases: type[Any]) -> Callable[[V], V]:
    """GraphQL's `extend type`: adds the class's `resolved` fields to a lower area's type."""

    def extend(extension: V) -> V:
        added = get_object_definition(strawberry.type(extension), strict=True).fields
        for base in bases:
            get_object_definition(base, strict=True).fields.extend(added)
        return extension

    return extend


@strawberry.interface(description="Anything that `node` can fetch by its id.")
class Node:
    id: strawberry.ID = field("The same id in the API and on the command line.")


def node_type(prefix: str, query: Callable[[Tx, list[str]], Mapping[str, Any]]) -> Callable[[V], V]:
    """Let `node` find ids with this prefix, by a query that is narrowed to the caller."""

    def register(view: V) -> V:
        _NODES[prefix] = (view, query)
        return view

    return register


async def find_node(info: Info, node_id: str | None) -> Any:
    """The view of whatever has this id, or None if the caller cannot see it."""
    known = _NODES.get((node_id or "").partition("_")[0])
    return known and known[0].maybe(await info.context.find(known[1], node_id or ""))


async def require_node(info: Info, node_id: str) -> Any:
    if found := await find_node(info, node_id):
        return found
    raise not_found("That id")
