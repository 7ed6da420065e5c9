"""Reading runs and their ratings."""

from sqlalchemy import ColumnElement
from sqlmodel import and_, col, or_, select

from models.agents import Agent
from models.datasets import Dataset
from models.runs import Rating, Run
from rules.permissions import Permission, Reach
from services.access.policy import permitted_ids
from services.work.snapshots import snapshots
from services.work.transaction import Tx


def readable_runs(tx: Tx) -> ColumnElement[bool]:
    datasets = permitted_ids(tx, Dataset, Permission.VIEW)
    return and_(
        _of_agents(tx), or_(col(Run.dataset_id).is_(None), col(Run.dataset_id).in_(datasets))
    )


def _of_agents(tx: Tx) -> ColumnElement[bool]:
    """Who the caller is goes unasked where the role decides, so that subscribers share answers."""
    # As a bare column, SQLite would walk all of an agent's runs to find a long list of ids.
    agent_id = col(Run.agent_id).concat("")
    viewed = agent_id.in_(permitted_ids(tx, Agent, Permission.RUNS_VIEW))
    if tx.caller.reach(Permission.RUNS_VIEW) is Reach.ALL:
        return viewed
    asked = agent_id.in_(permitted_ids(tx, Agent, Permission.RUN))
    return or_(viewed, and_(asked, col(Run.asked_by) == tx.caller.member_id))


def runs_by_id(tx: Tx, ids: list[str]) -> dict[str, Run]:
    query = select(Run).where(col(Run.id).in_(ids), readable_runs(tx))
    return {run.id: run for run in snapshots(tx, query)}


def ratings_by_run(tx: Tx, run_ids: list[str]) -> dict[str, list[Rating]]:
    query = select(Rating).join(Run).where(col(Run.id).in_(run_ids), readable_runs(tx))
    ratings: dict[str, list[Rating]] = {run_id: [] for run_id in run_ids}
    for rating in tx.db.exec(query.order_by(col(Rating.id))):
        ratings[rating.run_id].append(rating)
    return ratings


def delegates_by_run(tx: Tx, run_ids: list[str]) -> dict[str, list[Run]]:
    query = select(Run).where(col(Run.parent_id).in_(run_ids), readable_runs(tx))
    delegates: dict[str, list[Run]] = {run_id: [] for run_id in run_ids}
    for run in tx.db.exec(query.order_by(col(Run.id))):
        delegates[run.parent_id or ""].append(run)
    return delegates
