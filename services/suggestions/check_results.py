"""Reading checks of suggestions."""

from sqlmodel import col, select

from models.agents import Agent
from models.evals import EvalKind, EvalRun
from models.suggestions import Check
from services.access.policy import require
from services.agents.versions import latest_version
from services.evals.queries import eval_runs_by_id, list_eval_runs
from services.suggestions.queries import READ
from services.suggestions.targets import suite_verdicts
from services.work.paging import Listing
from services.work.transaction import Tx


def list_checks(tx: Tx, agent_id: str) -> Listing[Check]:
    """Those since the last version: earlier ones were about a draft that is gone."""
    agent = require(tx, Agent, agent_id, *READ)
    runs = list_eval_runs(tx, agent.id).query.where(EvalRun.kind == EvalKind.CHECK)
    if version := latest_version(tx, agent):
        runs = runs.where(EvalRun.created_at >= version.created_at)
    ids = runs.with_only_columns(col(EvalRun.id))
    return Listing(select(Check).where(col(Check.eval_run_id).in_(ids)), Check.eval_run_id)


def summaries(tx: Tx, eval_run_ids: list[str]) -> dict[str, str]:
    runs = eval_runs_by_id(tx, eval_run_ids).values()
    suites = suite_verdicts(tx, eval_run_ids)
    return {
        run.id: suites[run.id].text if run.id in suites else run.comparison.summary
        for run in runs
        if run.comparison
    }
