"""Made-up production traffic, written by bulk SQL on either database."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from models.columns import now
from models.tables import metadata
from services.app import open_store
from services.work.settings import Settings
from services.work.store import Store

DATABASES = ("sqlite", "postgresql")
TOPICS = 20
_SPAN_MS = 40 * 24 * 3600 * 1000

_NUMBERS = {
    "sqlite": "(WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + {step} FROM c "
    "WHERE n + {step} < {count}) SELECT n FROM c)",
    "postgresql": "generate_series(CAST(0 AS bigint), {count} - 1, {step}) AS c(n)",
}
_ID = {
    "sqlite": "printf('{prefix}_%011x%013x', {ms}, n)",
    "postgresql": "'{prefix}_' || lpad(to_hex({ms}), 11, '0') || lpad(to_hex(n), 13, '0')",
}
_MOMENT = {
    "sqlite": "strftime('%Y-%m-%d %H:%M:%f000', ({ms}) / 1000.0, 'unixepoch')",
    "postgresql": "to_timestamp(({ms}) / 1000.0)",
}


@contextlib.contextmanager
def empty_stores(database: str, count: int) -> Iterator[list[Store]]:
    """On PostgreSQL, they share a server that is started for them."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        urls: list[Any] = [None] * count
        if database == "postgresql":
            urls = stack.enter_context(_postgresql(count))
        key: Any = "a made-up secret key, for benchmarks alone"
        settings = (
            Settings(home=folder / str(n), database_url=url, redis_url=None, secret_key=key)
            for n, url in enumerate(urls)
        )
        yield [stack.enter_context(contextlib.closing(open_store(each))) for each in settings]


@contextlib.contextmanager
def _postgresql(count: int) -> Iterator[list[str]]:
    import psycopg

    from tests.scaled import database_url, own_postgresql

    with own_postgresql() as folder:
        with psycopg.connect(database_url(folder, "postgres"), autocommit=True) as admin:
            for number in range(count):
                admin.execute(f"CREATE DATABASE store{number}")
        yield [database_url(folder, f"store{number}") for number in range(count)]


def settle(store: Store) -> None:
    """Do what the database would have done by itself while the rows came in."""
    with store.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        embedded = store.embedded
        connection.exec_driver_sql(
            "PRAGMA wal_checkpoint(TRUNCATE)" if embedded else "VACUUM ANALYZE"
        )
    os.sync()


class Series:
    """Inserts rows whose columns are SQL over `n`, which runs up to `count` in 40 days."""

    def __init__(self, connection: sa.Connection, count: int, **known: Any) -> None:
        self.connection, self.count, self.known = connection, count, known
        self.dialect = connection.dialect.name
        start = int((now() - timedelta(milliseconds=_SPAN_MS)).timestamp() * 1000)
        self.ms = f"{start} + n * {_SPAN_MS // count}"

    def id(self, prefix: str) -> str:
        return _ID[self.dialect].format(prefix=prefix, ms=self.ms)

    def insert(
        self, table: str, prefix: str, step: int, where: str = "true", **columns: str
    ) -> None:
        shared = {name: f"'{value}'" for name, value in self.known.items()}
        shared |= {"id": self.id(prefix), "created_at": _MOMENT[self.dialect].format(ms=self.ms)}
        columns = {k: v for k, v in shared.items() if k in metadata.tables[table].c} | columns
        numbers = _NUMBERS[self.dialect].format(count=self.count, step=step)
        self.connection.connection.cursor().execute(
            f"INSERT INTO {table} ({', '.join(columns)}) "
            f"SELECT {', '.join(columns.values())} FROM {numbers} WHERE {where}"
        )


def add_traffic(store: Store, organisation_id: str, agent_id: str, runs: int) -> None:
    """Of the runs, 4% are rated down, 4% are rated up, 1% failed and 2% met a knowledge gap.

    Nine tenths are of version 1 and the rest of version 2. One in five has a ledger entry.
    """
    with store.writing(organisation_id) as tx:
        rows = Series(tx.db.connection(), runs, organisation_id=organisation_id, agent_id=agent_id)
        _add_runs(rows)
        _add_ratings(rows)
        _add_gaps(rows)
        zeros = dict.fromkeys(("input_tokens", "cached_tokens", "output_tokens"), "0")
        flags = dict.fromkeys(("unknown", "reported"), "false")
        work = {"work_id": rows.id("run"), "budget_id": "''", "purpose": "'production'"}
        spent = {"model": "'mock'", "calls": "1", "amount": "200000"}
        rows.insert("ledger_entry", "led", 5, **work, **spent, **zeros, **flags)


def _add_runs(rows: Series) -> None:
    rows.insert(
        "run",
        "run",
        1,
        source="'production'",
        status="CASE WHEN n % 100 = 99 THEN 'failed' ELSE 'completed' END",
        standing="CASE WHEN n % 100 < 2 THEN 1 WHEN n % 100 < 4 THEN 2 "
        "WHEN n % 100 < 8 THEN 4 WHEN n % 100 = 99 THEN 3 END",
        version=f"CASE WHEN n < {rows.count * 9 // 10} THEN 1 ELSE 2 END",
        conversation="'talk ' || n / 4",
        end_user="'user ' || n / 20",
        input="'Where is order ' || n || '? I placed it last week, and have heard nothing since.'",
        output=f"'Order ' || n || '{' is on its way, and should be with you in two days.' * 3}'",
        context_files="'[\"policy\"]'",
        variables="'{}'",
        **dict.fromkeys(("history", "tool_calls", "passages"), "'[]'"),
        input_tokens="150",
        output_tokens="50",
        cost="200000",
        latency_ms="300 + n % 700",
    )


def _add_ratings(rows: Series) -> None:
    rows.insert(
        "rating",
        "rat",
        1,
        "n % 100 < 8",
        run_id=rows.id("run"),
        rater="'user ' || n / 20",
        thumb="CASE WHEN n % 100 < 4 THEN 'down' ELSE 'up' END",
        comment="CASE WHEN n % 100 < 2 THEN 'It never came.' END",
    )


def _add_gaps(rows: Series) -> None:
    topic = f"'top_{rows.known['agent_id'][4:-2]}' || (10 + n / 50 % {TOPICS})"
    rows.insert("knowledge_topic", "top", 50, f"n < {50 * TOPICS}", id=topic)
    texts = dict.fromkeys(("subject", "question", "question_key"), "'order ' || n")
    rows.insert(
        "knowledge_gap", "gap", 50, topic_id=topic, run_id=rows.id("run"), kind="'search'", **texts
    )
