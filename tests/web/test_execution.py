"""The quick way through plain fields gives what graphql-core's own executor gives."""

import asyncio
from types import SimpleNamespace as Data

import pytest
import strawberry
from graphql import parse

from web.execution import Executor


@strawberry.type
class Item:
    name: str
    size: int | None
    tags: list[str] | None
    gaps: list[str | None]
    inner: "Item | None"

    @strawberry.field
    def half(self) -> float | None:
        return 1 / self.size

    @strawberry.field
    async def later(self) -> str:
        return self.name


@strawberry.type
class Query:
    items: list[Item | None]


def item(**changes):
    return Data(**{"name": "a", "size": 2, "tags": ["x"], "gaps": (), "inner": None} | changes)


@pytest.mark.parametrize("more", ["", "later"])
@pytest.mark.parametrize(
    "odd",
    [
        item(),
        None,
        item(name=None),
        item(size=0),
        item(size=2**40),
        item(tags="xy"),
        item(tags=["x", None]),
        item(gaps=["x", None]),
        item(inner=item(name=None)),
    ],
)
def test_values_nulls_and_errors_are_the_same(odd, more):
    query = f"""{{ items {{ __typename called: name size @skip(if: true) ...F inner {{ name }} }} }}
        fragment F on Item {{ n: size half tags gaps inner {{ size }} {more} }}"""
    quick, stock = (
        asyncio.run(schema.execute(query, root_value=Data(items=[item(), odd])))
        for schema in (
            strawberry.Schema(Query, execution_context_class=Executor),
            strawberry.Schema(Query),
        )
    )
    assert quick.data == stock.data
    assert [e.formatted for e in quick.errors or ()] == [e.formatted for e in stock.errors or ()]


def test_a_long_subscription_keeps_nothing_of_its_events():
    executor = Executor.build(strawberry.Schema(Query)._schema, parse("{ items { name } }"))
    result = executor.build_per_event_executor(Data(items=[item()])).execute_operation()
    assert result.data == {"items": [{"name": "a"}]}
    assert not executor._readers
    assert not executor._relevant_sub_fields
