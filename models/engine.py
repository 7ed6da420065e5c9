"""Connections to SQLite and PostgreSQL that behave alike."""

from typing import Any

import pydantic_core
import sqlalchemy as sa

from rules.errors import invalid

LOCK_WAIT_SECONDS = 60
POOL_SIZE = 8


def read_url(url: str) -> sa.URL:
    try:
        return sa.make_url(url)
    except (sa.exc.ArgumentError, ValueError):
        raise invalid("The database URL cannot be read.") from None


def connect(url: str) -> sa.Engine:
    address = read_url(url)
    options: dict[str, Any] = {
        "pool_size": POOL_SIZE,
        "max_overflow": POOL_SIZE,
        "hide_parameters": True,
        "json_serializer": lambda data: pydantic_core.to_json(data).decode(),
        "json_deserializer": pydantic_core.from_json,
    }
    if address.get_backend_name() == "sqlite":
        return _sqlite(address, options)
    if address.get_backend_name() in ("postgresql", "postgres"):
        return _postgresql(address, options)
    raise invalid("The database URL must start with sqlite:// or postgresql://.")


def _sqlite(address: sa.URL, options: dict[str, Any]) -> sa.Engine:
    engine = sa.create_engine(address, connect_args={"timeout": LOCK_WAIT_SECONDS}, **options)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.isolation_level = None  # `begin` opens transactions, not the driver
        for pragma in ("foreign_keys=ON", "synchronous=FULL", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(address: sa.URL, options: dict[str, Any]) -> sa.Engine:
    engine = sa.create_engine(
        address.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **options
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        # A frozen process must not hold its organisation's write lock for ever.
        connection.execute(f"SET idle_in_transaction_session_timeout = '{LOCK_WAIT_SECONDS}s'")
        connection.commit()

    return engine


def begin(connection: sa.Connection, lock: str | None) -> None:
    """Open a transaction: a snapshot to read or, with `lock`, the only writer under that name.

    SQLite has one writer whatever the name, so a use case sees the same isolation on both.
    """
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN" if lock is None else "BEGIN IMMEDIATE")
    elif lock is None:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    else:
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", (lock,))
