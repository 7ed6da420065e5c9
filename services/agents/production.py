"""How each version does in production. It needs `runs:view`."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, func
from sqlmodel import col, select

from models.agents import Agent, Deployment, Environment
from models.columns import first_id_at, now
from models.runs import Standing
from models.tallies import PERIOD_LENGTH, RunTally
from rules.conversation import UNFINISHED, RunSource, RunStatus
from rules.permissions import Permission
from rules.production import Figures, Performance, Share, mean
from rules.releases import PRODUCTION
from services.access.policy import permitted_ids
from services.agents.kinds import counted_version, newest_of_kind
from services.work.transaction import Tx

RECENT = timedelta(days=30)


def served_at(tx: Tx, agent_id: str, moments: Sequence[datetime]) -> list[int | None]:
    """The version that production served at each moment. It checks no access."""
    query = select(Deployment.created_at, Deployment.version).join(Environment)
    own = query.where(Environment.agent_id == agent_id, Environment.name == PRODUCTION)
    rows = tx.db.exec(own.order_by(col(Deployment.created_at))).all()
    starts, versions = [start for start, _ in rows], [None, *(version for _, version in rows)]
    return [versions[bisect_right(starts, moment)] for moment in moments]


def performance_by_version(
    tx: Tx, keys: list[tuple[str, int]]
) -> dict[tuple[str, int], Performance]:
    """By agent and number, each beside the nearest earlier version that has runs."""
    found = {}
    for agent_id, versions in _figures(tx, {agent_id for agent_id, _ in keys}).items():
        for before, own in zip([None, *versions], versions, strict=False):
            found[agent_id, own.version] = Performance(own, before)
    return found


def needing_attention(tx: Tx, agent_ids: list[str]) -> dict[str, bool]:
    """Whether the version in production has recent runs that were rated down or failed."""
    first = first_id_at("run", now() - RECENT)
    bad = select(RunTally.kind).where(
        RunTally.agent_id == Environment.agent_id,
        RunTally.period >= first[:PERIOD_LENGTH],
        col(RunTally.standing) < Standing.UP.value,
        counted_version() == func.coalesce(Environment.version, 0),
        newest_of_kind(RunTally.metadata.tables["run_tally"]).limit(1).scalar_subquery() >= first,
    )
    any_bad = bad.correlate(Environment).limit(1).scalar_subquery().is_not(None)
    query = select(Environment.agent_id, any_bad).where(
        Environment.name == PRODUCTION, *_permitted(tx, Environment.agent_id, set(agent_ids))
    )
    return dict(tx.db.exec(query).all())


def _permitted(tx: Tx, column: Any, agent_ids: set[str]) -> list[ColumnElement[bool]]:
    readable = permitted_ids(tx, Agent, Permission.VIEW, Permission.RUNS_VIEW)
    return [column.in_(agent_ids), column.in_(readable)]


def _figures(tx: Tx, agent_ids: set[str]) -> dict[str, list[Figures]]:
    count = func.sum(RunTally.count)
    cost = RunTally.cost_count, RunTally.cost_sum, RunTally.cost_squares
    latency = RunTally.latency_count, RunTally.latency_sum, RunTally.latency_squares
    columns: list[Any] = [
        RunTally.agent_id,
        counted_version().label("counted"),
        count,
        count.filter(col(RunTally.standing) <= Standing.DOWN.value),
        count.filter(col(RunTally.status).not_in([RunStatus.COMPLETED, RunStatus.CANCELLED])),
        *map(func.sum, (*cost, *latency)),
    ]
    ended = RunTally.source == RunSource.PRODUCTION, col(RunTally.status).not_in(UNFINISHED)
    query = select(*columns).where(*ended, *_permitted(tx, RunTally.agent_id, agent_ids))
    found = defaultdict(list)
    for agent_id, number, *sums in tx.db.exec(
        query.group_by(RunTally.agent_id, "counted").order_by("counted")
    ):
        if number:
            runs, down, failed, *moments = (int(each or 0) for each in sums)
            shares = Share(down, runs), Share(failed, runs)
            means = mean(*moments[:3]), mean(*moments[3:])
            found[agent_id].append(Figures(number, runs, *shares, *means))
    return found
