"""Statements over sets of ids of any size."""

from collections.abc import Collection
from typing import Any

from sqlmodel import delete, select, update

from services.work.transaction import Tx, chunks

ERASED = "[erased]"


def having(tx: Tx, wanted: Any, column: Any, keys: Collection[str], *more: Any) -> list[Any]:
    """`wanted`, a table or a column, of the rows whose `column` is one of the keys."""
    queries = (select(wanted).where(column.in_(piece), *more) for piece in chunks(keys))
    return [row for query in queries for row in tx.db.exec(query).all()]


def drop(tx: Tx, column: Any, keys: Collection[str], *more: Any) -> None:
    tx.db.flush()
    for piece in chunks(keys):
        tx.db.connection().execute(delete(column.class_).where(column.in_(piece), *more))


def overwrite(tx: Tx, column: Any, keys: Collection[str], *more: Any, **values: Any) -> None:
    for piece in chunks(keys):
        tx.db.exec(update(column.class_).where(column.in_(piece), *more).values(values))
