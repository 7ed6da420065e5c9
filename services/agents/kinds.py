"""Counts and the newest runs of an agent, in a time that does not grow with its runs.

Runs are chosen by conditions on `RunTally`, which knows the kinds that there are, and an index
holds each kind's runs in order. Nothing here checks access.
"""

from datetime import datetime
from heapq import nlargest
from typing import Any

import sqlalchemy as sa
from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Deployment, Environment
from models.columns import StorableText, first_id_at
from models.runs import Run
from models.tallies import KIND, PERIOD_LENGTH, RunTally
from rules.conversation import RunSource
from rules.releases import PRODUCTION
from services.work.transaction import Tx

Condition = sa.ColumnElement[bool] | bool

_PAST_ALL = "run_g"


def counted_version() -> sa.ColumnElement[int]:
    """Production runs from before the first publication count for the first version served."""
    served = select(Deployment.version).join(Environment).where(Environment.name == PRODUCTION)
    own = served.where(Environment.agent_id == RunTally.agent_id).correlate(RunTally)
    first = own.order_by(col(Deployment.created_at)).limit(1).scalar_subquery()
    early = (col(RunTally.version) == 0) & (RunTally.source == RunSource.PRODUCTION)
    return sa.case((early, func.coalesce(first, 0)), else_=RunTally.version)


def of_kinds(agent_id: str, *which: Condition) -> sa.ColumnElement[bool]:
    """As a condition on runs, for a query that another index leads."""
    kinds = select(RunTally.kind).where(RunTally.agent_id == agent_id, *which)
    return (col(Run.agent_id) == agent_id) & KIND.concat("").in_(kinds)


def with_standing(tx: Tx, agent_ids: list[str]) -> set[str]:
    """Those of the agents that have a run which was rated or failed."""
    rated = col(RunTally.agent_id).in_(agent_ids), col(RunTally.standing).is_not(None)
    return set(tx.db.exec(select(RunTally.agent_id).where(*rated).distinct()))


def count_standing_since(tx: Tx, agent_id: str, moment: datetime) -> int:
    """The runs that were rated or failed. Only those of the first period are counted singly."""
    first = first_id_at("run", moment)
    period = first[:PERIOD_LENGTH]
    alike = col(Run.agent_id) == agent_id, col(RunTally.kind) == KIND
    rest = select(func.count()).where(*alike, col(Run.id).between(first, f"{period}g"))
    singly = rest.correlate(RunTally).scalar_subquery()
    counts = sa.case((col(RunTally.period) == period, singly), else_=RunTally.count)
    query = select(func.sum(counts)).where(RunTally.agent_id == agent_id, RunTally.period >= period)
    return int(tx.db.exec(query).one() or 0)


def newest_ids(
    tx: Tx,
    agent_id: str,
    most: int,
    *which: Condition,
    before: str | None = None,
    only: Condition = True,
) -> list[str]:
    """Newest first. `only` is a condition on runs, which few of them should fail."""
    every = select(RunTally.agent_id, RunTally.kind).where(RunTally.agent_id == agent_id, *which)
    kinds = every.distinct().subquery()
    head = newest_of_kind(kinds, before, only).limit(1).scalar_subquery()
    leading = sa.select(kinds).order_by(head.desc().nulls_last()).limit(most).subquery()
    ids = newest_of_kind(leading, before, only).limit(most).subquery()
    joined = select(func.aggregate_strings(ids.c.id, " ")).scalar_subquery()
    found = tx.db.exec(select(joined).select_from(leading))
    return nlargest(most, (run_id for each in found if each for run_id in each.split()))


def newest_of_kind(
    kinds: Any, before: str | None = None, only: Condition = True
) -> SelectOfScalar[str]:
    """The ids of the runs of one row of `kinds`, for use in a query of those."""
    # With `=` for the kind, PostgreSQL may walk all runs by id, in the hope of meeting it soon.
    end = sa.literal(before or _PAST_ALL, StorableText)
    below = sa.tuple_(KIND, col(Run.id)) < sa.tuple_(kinds.c.kind, end)
    alike = col(Run.agent_id) == kinds.c.agent_id, kinds.c.kind <= KIND, below
    query = select(Run.id).where(*alike, only).correlate(kinds)
    return query.order_by(KIND.desc(), col(Run.id).desc())
