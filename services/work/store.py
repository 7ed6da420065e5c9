"""The database, and the way into a transaction on it."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlmodel import Session

from models.engine import READERS, WRITERS, begin, connect, empty_log
from models.engine import is_outage as is_outage
from models.migrate import migrate
from rules.permissions import Caller
from services.work.settings import Settings
from services.work.transaction import Tx

P = ParamSpec("P")
T = TypeVar("T")

Hooks = Mapping[type, Sequence[Callable[[Tx, Any], None]]]
Who = Caller | str | None
"""A caller; an organisation's id, for upkeep; or None, for work that is above organisations."""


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
        self.last_outage = -math.inf
        self.engine = connect(settings.database())
        self.secret = settings.secret()
        self.embedded = self.engine.dialect.name == "sqlite"
        # Threads queue here, so that only one of each process polls for SQLite's lock.
        self._turn = threading.Lock() if self.embedded else nullcontext()
        # Apart, so that writers who wait for a lock cannot starve readers.
        self._readers = ThreadPoolExecutor(READERS, "redraft-read")
        self._writers = ThreadPoolExecutor(WRITERS, "redraft-write")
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

    async def scrub(self) -> None:
        """Leave no deleted text in SQLite's log. PostgreSQL's own vacuum sees to its pages."""
        if self.embedded:
            await asyncio.get_running_loop().run_in_executor(self._writers, empty_log, self.engine)

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self.engine.dispose()

    @contextmanager
    def _open(self, who: Who, lock: str | None) -> Iterator[Tx]:
        try:
            with self.engine.connect() as connection:
                begin(connection, lock)
                with Session(connection) as db:
                    yield Tx(self, db, who)
        except Exception as error:
            if is_outage(error):
                self.last_outage = time.monotonic()
            raise
