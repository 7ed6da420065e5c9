"""Rows that are only shown, at half the cost of rows whose changes the session tracks."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from sqlmodel.sql.expression import Select, SelectOfScalar

from services.work.transaction import Tx

Row = TypeVar("Row")
Other = TypeVar("Other")


def snapshots(tx: Tx, query: SelectOfScalar[Row]) -> list[Row]:
    """The rows of a `select(Table)`. Assigning to one raises an error."""
    table: Any = query.column_descriptions[0]["entity"]
    columns = table.__table__.columns
    names = columns.keys()
    tx.db.flush()
    plain = query.with_only_columns(*columns, maintain_column_froms=True)
    return [_row(table, names, values) for values in tx.db.connection().execute(plain).all()]


def each_pair(tx: Tx, query: Select[Row, Other]) -> Iterator[tuple[Row, Other]]:
    """The same for a `select(Table, Other)`, a few at a time."""
    tables: list[Any] = [each["entity"] for each in query.column_descriptions]
    left, right = (table.__table__.columns for table in tables)
    names, others = left.keys(), right.keys()
    tx.db.flush()
    plain = query.with_only_columns(*left, *right, maintain_column_froms=True)
    with tx.db.connection().execute(plain.execution_options(yield_per=500)) as rows:
        for values in rows:
            yield _row(tables[0], names, values), _row(tables[1], others, values[len(names) :])


def _row(table: Any, names: list[str], values: Iterable[Any]) -> Any:
    row = table.__new__(table)
    row.__dict__.update(zip(names, values, strict=False))
    return row
