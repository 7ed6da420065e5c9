"""The database, and the way into a transaction on it."""

import asyncio
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy.exc import InterfaceError, OperationalError
from sqlmodel import Session

from models.engine import POOL_SIZE, begin, connect
from models.migrate import migrate
from rules.permissions import Caller
from services.work.settings import Settings
from services.work.transaction import Tx

P = ParamSpec("P")
T = TypeVar("T")

Hooks = Mapping[type, Sequence[Callable[[Tx, Any], None]]]
Who = Caller | str | None
"""A caller; an organisation's id, for upkeep; or None, for work that is above organisations."""


def is_outage(error: BaseException) -> bool:
    """Whether the database is unreachable, locked or full, and not the work at fault."""
    return isinstance(error, OperationalError | InterfaceError)


class Store:
    """`wake` is called after a commit that released events or jobs. It must not block or fail.

    A command passes `holder`, so that the jobs which it creates are its own from the start.
    """

    def __init__(
        self,
        settings: Settings,
        hooks: Hooks,
        wake: Callable[[], None] = lambda: None,
        holder: str | None = None,
    ) -> None:
        self.settings = settings
        self.hooks = hooks
        self.wake = wake
        self.holder = holder
        self.secret = settings.secret()
        self.engine = connect(settings.database())
        self.embedded = self.engine.dialect.name == "sqlite"
        # Threads queue here, because SQLite's own wait for its lock sleeps in growing steps.
        self._turn = threading.Lock() if self.embedded else nullcontext()
        # Apart, so that writers who wait for a lock cannot starve readers.
        self._readers = ThreadPoolExecutor(POOL_SIZE // 2, "redraft-read")
        self._writers = ThreadPoolExecutor(POOL_SIZE, "redraft-write")
        migrate(self.engine)

    @contextmanager
    def reading(self, who: Who) -> Iterator[Tx]:
        with self._open(who, lock=None) as tx:
            yield tx

    @contextmanager
    def writing(self, who: Who) -> Iterator[Tx]:
        """An organisation's writes happen one after another. An exception undoes everything."""
        lock = who.organisation_id if isinstance(who, Caller) else who or "installation"
        with self._turn, self._open(who, lock) as tx:
            yield tx
            tx.commit()
        if tx.should_wake:
            self.wake()

    async def read(
        self, who: Who, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        def run() -> T:
            with self.reading(who) as tx:
                return use_case(tx, *args, **kw)

        return await asyncio.get_running_loop().run_in_executor(self._readers, run)

    async def write(
        self, who: Who, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        def run() -> T:
            with self.writing(who) as tx:
                return use_case(tx, *args, **kw)

        return await asyncio.get_running_loop().run_in_executor(self._writers, run)

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()

    @contextmanager
    def _open(self, who: Who, lock: str | None) -> Iterator[Tx]:
        with self.engine.connect() as connection:
            begin(connection, lock)
            with Session(connection) as db:
                yield Tx(self, db, who)
