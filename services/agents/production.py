"""How each version does in production. It needs `runs:view`."""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Double, and_, case, cast, func
from sqlmodel import col, select

from models.agents import Agent, Deployment, Environment
from models.columns import first_id_at, now
from models.runs import Run, Standing
from rules.conversation import UNFINISHED, RunSource, RunStatus
from rules.permissions import Permission
from rules.production import Figures, Performance, Share, mean
from rules.releases import PRODUCTION
from services.access.policy import permitted_ids
from services.work.transaction import Tx

RECENT = timedelta(days=30)

_ITS_PRODUCTION = and_(
    col(Environment.agent_id) == Run.agent_id, col(Environment.name) == PRODUCTION
)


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
    bad = select(Run.id).where(
        Run.agent_id == Environment.agent_id,
        col(Run.standing).in_([int(each) for each in Standing if each < Standing.UP]),
        Run.id >= first_id_at("run", now() - RECENT),
        _version_of_run().is_not_distinct_from(Environment.version),
    )
    query = select(Environment.agent_id, bad.correlate(Environment).exists()).where(
        Environment.name == PRODUCTION, *_permitted(tx, set(agent_ids))
    )
    return dict(tx.db.exec(query).all())


def _permitted(tx: Tx, agent_ids: set[str]) -> list[ColumnElement[bool]]:
    readable = permitted_ids(tx, Agent, Permission.VIEW, Permission.RUNS_VIEW)
    return [col(Environment.agent_id).in_(agent_ids), col(Environment.agent_id).in_(readable)]


def _version_of_run() -> ColumnElement[Any]:
    """What the run names, or else what production served then, or else served first."""
    served = select(Deployment.version).where(Deployment.environment_id == Environment.id)
    then = served.where(Deployment.created_at <= Run.created_at)
    newest = then.order_by(col(Deployment.created_at).desc())
    oldest = served.order_by(col(Deployment.created_at))
    fallbacks = (q.limit(1).correlate(Run, Environment).scalar_subquery() for q in (newest, oldest))
    return func.coalesce(Run.version, *fallbacks)


def _figures(tx: Tx, agent_ids: set[str]) -> dict[str, list[Figures]]:
    # A run that was reported with neither cost nor tokens was not free: its cost is unknown.
    cost = case(((col(Run.cost) > 0) | (col(Run.input_tokens) > 0), Run.cost))
    columns: list[Any] = [
        Run.agent_id,
        _version_of_run().label("served"),
        func.count(),
        func.count().filter(col(Run.standing) <= Standing.DOWN.value),
        func.count().filter(col(Run.status).not_in([RunStatus.COMPLETED, RunStatus.CANCELLED])),
        *_sums(cost),
        *_sums(Run.latency_ms),
    ]
    query = select(*columns).join(Environment, _ITS_PRODUCTION).where(*_permitted(tx, agent_ids))
    ended = query.where(Run.source == RunSource.PRODUCTION, col(Run.status).not_in(UNFINISHED))
    found = defaultdict(list)
    for agent_id, number, runs, down, failed, *sums in tx.db.exec(
        ended.group_by(Run.agent_id, "served").order_by("served")
    ):
        if number is not None:
            shares = Share(down, runs), Share(failed, runs)
            found[agent_id].append(Figures(number, runs, *shares, mean(*sums[:3]), mean(*sums[3:])))
    return found


def _sums(column: Any) -> list[Any]:
    amount = cast(column, Double)
    return [func.count(column), func.sum(amount), func.sum(amount * amount)]
