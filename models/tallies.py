"""Sums over the tables that grow with an agent's traffic, so that no read has to add those up.

Triggers keep them in the writing transaction, whoever writes. A row goes with the last that it
counts.
"""

from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from models.columns import big, choice
from models.spending import Purpose
from rules.conversation import RunSource, RunStatus

TALLIES = {"run": "run_tally", "ledger_entry": "ledger_tally", "knowledge_gap": "gap_tally"}
PERIOD_LENGTH = 8
"""The ids of runs that share so many characters lie within about three days."""
KIND = sa.literal_column("run.kind", sa.String)
"""Computed by the database: a run's source, status, standing, version and dataset, as one text."""


class RunTally(SQLModel, table=True):
    """An agent's runs of one kind."""

    __tablename__ = "run_tally"

    agent_id: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    period: str = Field(primary_key=True)
    """How their ids begin. Empty without a standing, since only evidence is counted by age."""
    source: RunSource = choice(RunSource)
    status: RunStatus = choice(RunStatus)
    standing: int | None
    version: int
    """The one that they name, or else that production served then, or else 0."""
    dataset_id: str | None
    count: int = big()
    cost_count: int = big()
    cost_sum: float
    cost_squares: float
    latency_count: int = big()
    latency_sum: float
    latency_squares: float


class LedgerTally(SQLModel, table=True):
    __tablename__ = "ledger_tally"

    organisation_id: str = Field(primary_key=True)
    day: str = Field(primary_key=True)
    """In UTC, as 2030-12-31."""
    agent_id: str = Field(primary_key=True)
    """Empty for what no agent spent."""
    purpose: Purpose = choice(Purpose, primary_key=True)
    unknown: bool = Field(primary_key=True)
    count: int = big()
    calls: int = big()
    amount: int = big()


class GapTally(SQLModel, table=True):
    __tablename__ = "gap_tally"

    topic_id: str = Field(primary_key=True)
    count: int = big()


@sa.event.listens_for(sa.Engine, "do_executemany")
def _copy(cursor: Any, _: str, rows: list[dict[str, Any]], context: Any) -> bool:
    """On PostgreSQL, insert many tallied rows by one statement, whose trigger then runs once.

    Each change to a tally in one transaction is slower than the last.
    """
    if context.dialect.name != "postgresql" or not context.isinsert:
        return False
    insert = context.compiled.statement
    if insert.table.name not in TALLIES or type(insert) is not sa.Insert:  # not an upsert
        return False
    names = list(rows[0])
    with cursor.copy(f"COPY {insert.table.name} ({', '.join(names)}) FROM STDIN") as copy:
        for row in rows:
            copy.write_row([row[name] for name in names])
    return True
