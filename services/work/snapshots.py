"""Rows that are only shown, at half the cost of rows whose changes the session tracks."""

from typing import Any, TypeVar

from sqlmodel.sql.expression import SelectOfScalar

from services.work.transaction import Tx

Row = TypeVar("Row")


def snapshots(tx: Tx, query: SelectOfScalar[Row]) -> list[Row]:
    """The rows of a `select(Table)`. Assigning to one raises an error."""
    table: Any = query.column_descriptions[0]["entity"]
    columns = table.__table__.columns
    names, rows = columns.keys(), []
    tx.db.flush()
    plain = query.with_only_columns(*columns, maintain_column_froms=True)
    for values in tx.db.connection().execute(plain).all():
        row = table.__new__(table)
        row.__dict__.update(zip(names, values, strict=False))
        rows.append(row)
    return rows
