"""Lists that are read a page at a time, by key and never by offset."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Integer, func
from sqlmodel import select
from sqlmodel.sql.expression import SelectOfScalar

from rules.errors import invalid
from services.work.snapshots import snapshots
from services.work.transaction import Tx

T = TypeVar("T")

DEFAULT_PAGE = 50
MAX_PAGE = 1000


def page_size(first: int | None) -> int:
    if first is not None and not 0 <= first <= MAX_PAGE:
        raise invalid(f"A page holds at most {MAX_PAGE:,} items.", "first")
    return DEFAULT_PAGE if first is None else first


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    has_next: bool
    cursors: list[str]


@dataclass(frozen=True, slots=True)
class Listing(Generic[T]):
    """A query that is already narrowed to its caller, and the unique column that orders it."""

    query: SelectOfScalar[T]
    key: Any
    newest_first: bool = True
    tally: SelectOfScalar[int] | None = None
    """Reads the count where that is kept."""

    def all(self, tx: Tx) -> list[T]:
        return list(tx.db.exec(self._ordered()))

    def count(self, tx: Tx) -> int:
        if self.tally is not None:
            return int(tx.db.exec(self.tally).first() or 0)
        keys = self.query.with_only_columns(self.key, maintain_column_froms=True)
        return tx.db.exec(select(func.count()).select_from(keys.subquery())).one()

    def page(self, tx: Tx, first: int | None = None, after: str | None = None) -> Page[T]:
        size, query = page_size(first), self._ordered()
        if after is not None:
            start = self._read(after)
            query = query.where(self.key < start if self.newest_first else self.key > start)
        rows = snapshots(tx, query.limit(size + 1))
        items = rows[:size]
        return Page(items, len(rows) > size, [str(getattr(row, self.key.key)) for row in items])

    def _ordered(self) -> SelectOfScalar[T]:
        return self.query.order_by(self.key.desc() if self.newest_first else self.key)

    def _read(self, cursor: str) -> str | int:
        if not isinstance(self.key.type, Integer):
            return cursor
        if not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
            raise invalid("This is not a cursor of this list.", "after")
        return int(cursor)
