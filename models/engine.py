"""Connections to SQLite and PostgreSQL that behave alike."""

import sqlite3
import time
from typing import Any

import pydantic_core
import sqlalchemy as sa

from rules.errors import conflict, invalid

LOCK_WAIT_SECONDS = 60
READERS, WRITERS = 4, 8


def read_url(url: str) -> sa.URL:
    try:
        return sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise invalid("The database URL cannot be read.") from None


def connect(url: str) -> sa.Engine:
    address = read_url(url)
    options: dict[str, Any] = {
        "pool_size": READERS + WRITERS,
        "max_overflow": READERS,
        "hide_parameters": True,
        "query_cache_size": 2500,  # the API alone has more statements than the default of 500
        "json_serializer": lambda data: pydantic_core.to_json(data).decode(),
        "json_deserializer": pydantic_core.from_json,
    }
    if address.get_backend_name() == "sqlite":
        return _sqlite(address, options)
    if address.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql(address, options)
    raise invalid("The database URL must start with sqlite:// or postgresql://.")


def _sqlite(address: sa.URL, options: dict[str, Any]) -> sa.Engine:
    if address.database in (None, "", ":memory:"):
        raise invalid("The database URL must name a file, which processes can share.")
    engine = sa.create_engine(address, connect_args={"timeout": LOCK_WAIT_SECONDS}, **options)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None  # `begin` opens transactions, not the driver
        for pragma in ("foreign_keys=ON", "synchronous=FULL", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(address: sa.URL, options: dict[str, Any]) -> sa.Engine:
    # Without these, a database that vanishes holds a thread for as long as TCP cares to wait.
    timeouts = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "60000"}
    address = address.set(drivername="postgresql+psycopg", query=timeouts | dict(address.query))
    engine = sa.create_engine(address, pool_pre_ping=True, **options)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # A frozen process must not hold its organisation's write lock for ever.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{LOCK_WAIT_SECONDS}s'")
        # Compiling a query takes longer than any of these take to run.
        connection.execute("SET jit = off")
        connection.commit()

    return engine


def begin(connection: sa.Connection, lock: str | None) -> None:
    """Open a transaction: a snapshot to read or, with `lock`, the only writer under that name.

    SQLite has one writer whatever the name, so a use case sees the same isolation on both.
    """
    if connection.dialect.name == "sqlite" and lock is None:
        _wait_for_locks(connection, LOCK_WAIT_SECONDS * 1000)
        connection.exec_driver_sql("BEGIN")
    elif connection.dialect.name == "sqlite":
        insist(connection, "BEGIN IMMEDIATE")
    elif lock is None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    else:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (lock,))


def insist(connection: sa.Connection, statement: str) -> None:
    """Try for SQLite's write lock every millisecond.

    Its own wait sleeps up to 100 ms at a time, and so loses to a process that writes often.
    """
    _wait_for_locks(connection, 0)
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql(statement)
            return
        except sa.exc.OperationalError as error:
            if _sqlite_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.001)


def empty_log(engine: sa.Engine) -> None:
    """Move SQLite's log into its file. It tries briefly and often, since writers wait for it."""
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    with engine.connect() as connection:
        _wait_for_locks(connection, 200)
        while connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            if time.monotonic() > deadline:
                raise conflict("It is erased, but a reader holds on to the log. Erase once more.")
            time.sleep(0.05)


def is_outage(error: BaseException) -> bool:
    """Whether the database is unreachable, locked or full, and not the work at fault."""
    if isinstance(error, sa.exc.OperationalError):
        past_a_limit = (getattr(error.orig, "sqlstate", None) or "").startswith("54")
        return not past_a_limit and _sqlite_code(error) != sqlite3.SQLITE_ERROR
    lost = isinstance(error, sa.exc.DBAPIError) and error.connection_invalidated
    return lost or isinstance(error, sa.exc.InterfaceError | sa.exc.TimeoutError)


def _sqlite_code(error: sa.exc.DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _wait_for_locks(connection: sa.Connection, milliseconds: int) -> None:
    if connection.info.get("busy_timeout") != milliseconds:
        connection.connection.cursor().execute(f"PRAGMA busy_timeout={milliseconds}")
        connection.info["busy_timeout"] = milliseconds
