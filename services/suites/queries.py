"""Reading suites and their runs, which needs the right to view both agent and dataset."""

from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.datasets import Dataset
from models.suites import Suite, SuiteRun
from rules.errors import not_found
from rules.permissions import Permission
from services.access.policy import permitted_ids, require
from services.work.paging import Listing
from services.work.transaction import Tx


def suites_by_id(tx: Tx, ids: list[str]) -> dict[str, Suite]:
    return {row.id: row for row in tx.db.exec(_readable(tx).where(col(Suite.id).in_(ids)))}


def suites_by_agent(tx: Tx, ids: list[str]) -> dict[str, list[Suite]]:
    found: dict[str, list[Suite]] = {agent_id: [] for agent_id in ids}
    for row in tx.db.exec(
        _readable(tx).where(col(Suite.agent_id).in_(ids)).order_by(col(Suite.id))
    ):
        found[row.agent_id].append(row)
    return found


def every_suite(tx: Tx, agent_id: str) -> list[Suite]:
    """Also those that the caller may not see: a trigger fires whoever pulls it."""
    return list(tx.db.exec(select(Suite).where(Suite.agent_id == agent_id).order_by(col(Suite.id))))


def list_suites(tx: Tx) -> Listing[Suite]:
    return Listing(_readable(tx), Suite.id, newest_first=False)


def require_suite(tx: Tx, suite_id: str, *needed: Permission) -> Suite:
    """`needed` is asked of its agent."""
    suite = suites_by_id(tx, [suite_id]).get(suite_id)
    if suite is None:
        raise not_found("The suite")
    require(tx, Agent, suite.agent_id, *needed)
    return suite


def find_suite(tx: Tx, agent_id: str, name: str) -> Suite | None:
    return tx.db.exec(_readable(tx).where(Suite.agent_id == agent_id, Suite.name == name)).first()


def suite_runs_by_id(tx: Tx, ids: list[str]) -> dict[str, SuiteRun]:
    return {row.id: row for row in tx.db.exec(_readable_runs(tx).where(col(SuiteRun.id).in_(ids)))}


def suite_runs_by_eval_run(tx: Tx, ids: list[str]) -> dict[str, SuiteRun]:
    query = _readable_runs(tx).where(col(SuiteRun.eval_run_id).in_(ids))
    return {row.eval_run_id or "": row for row in tx.db.exec(query)}


def list_suite_runs(tx: Tx, suite_id: str) -> Listing[SuiteRun]:
    return Listing(_readable_runs(tx).where(SuiteRun.suite_id == suite_id), SuiteRun.id)


def last_runs(tx: Tx, suite_ids: list[str]) -> dict[str, SuiteRun]:
    newest = select(func.max(SuiteRun.id)).where(col(SuiteRun.suite_id).in_(suite_ids))
    query = _readable_runs(tx).where(col(SuiteRun.id).in_(newest.group_by(col(SuiteRun.suite_id))))
    return {row.suite_id: row for row in tx.db.exec(query)}


def _readable(tx: Tx) -> SelectOfScalar[Suite]:
    return select(Suite).where(
        col(Suite.agent_id).in_(permitted_ids(tx, Agent, Permission.VIEW)),
        col(Suite.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW)),
    )


def _readable_runs(tx: Tx) -> SelectOfScalar[SuiteRun]:
    suites = _readable(tx).with_only_columns(col(Suite.id))
    return select(SuiteRun).where(col(SuiteRun.suite_id).in_(suites))
