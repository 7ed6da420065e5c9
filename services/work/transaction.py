"""One transaction: rows, and the events and jobs that its commit releases."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import Session, SQLModel, col

from models.columns import now
from models.work import Counter, Event
from rules.permissions import Caller

if TYPE_CHECKING:
    from services.work.store import Store

Row = TypeVar("Row", bound=SQLModel)
T = TypeVar("T")

EVENT_COUNTER = "events"


def chunks(items: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """Pieces small enough for one `IN` list or one insert."""
    source = iter(items)
    while piece := list(islice(source, size)):
        yield piece


class Tx:
    """What every use case takes first. Rows stay readable after it ends."""

    def __init__(self, store: "Store", db: Session, who: Caller | str | None) -> None:
        self.store = store
        self.db = db
        self._who = who
        self._events: dict[tuple[str, str, str | None], None] = {}
        self.should_wake = False

    @property
    def caller(self) -> Caller:
        assert isinstance(self._who, Caller), "this transaction acts for nobody"
        return self._who

    @property
    def organisation_id(self) -> str:
        return self._who if isinstance(self._who, str) else self.caller.organisation_id

    def act_as(self, caller: Caller) -> None:
        assert caller.organisation_id == self.organisation_id, "the lock is another's"
        self._who = caller

    def add(self, row: Row) -> Row:
        self.db.add(row)
        self.db.flush()
        return row

    def insert(self, table: type[SQLModel], rows: Iterable[Mapping[str, Any]]) -> None:
        """Insert many rows, all with the same keys, without making an object of each."""
        for piece in chunks(rows):
            self.db.connection().execute(sa.insert(table), piece)

    def upsert(self, table: type[SQLModel], rows: Sequence[Mapping[str, Any]]) -> None:
        """Insert rows, or overwrite those that have the same primary key."""
        if not rows:
            return
        keys = [column.name for column in sa.inspect(table).primary_key]
        statement = self._insert(table)
        changes = {name: statement.excluded[name] for name in rows[0] if name not in keys}
        self.db.connection().execute(
            statement.on_conflict_do_update(index_elements=keys, set_=changes), rows
        )

    def emit(self, topic: str, kind: str, subject_id: str | None = None) -> None:
        """Tell the subscribers of `topic`, which is an id, once this commits."""
        self._events[topic, kind, subject_id] = None
        self.should_wake = True

    def announce(self, happening: object) -> None:
        """Let higher areas react within this transaction. Their `wiring.py` says how."""
        for hook in self.store.hooks.get(type(happening), ()):
            hook(self, happening)

    def commit(self) -> None:
        self.db.flush()
        if self._events:
            self._write_events()
        self.db.connection().commit()

    def _write_events(self) -> None:
        # The counter's row stays locked until the commit, so sequences become visible in order.
        count = len(self._events)
        take = (
            self._insert(Counter)
            .values(name=EVENT_COUNTER, value=count)
            .on_conflict_do_update(index_elements=["name"], set_={"value": Counter.value + count})
            .returning(col(Counter.value))
        )
        first = self.db.connection().execute(take).scalar_one() - count + 1
        shared = {"organisation_id": self.organisation_id, "created_at": now()}
        self.insert(
            Event,
            (
                {"sequence": number, "topic": topic, "kind": kind, "subject_id": subject, **shared}
                for number, (topic, kind, subject) in enumerate(self._events, first)
            ),
        )

    def _insert(self, table: type[SQLModel]) -> sqlite.Insert | postgresql.Insert:
        return sqlite.insert(table) if self.store.embedded else postgresql.insert(table)
