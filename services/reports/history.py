"""Reading and cleaning up the history of reports."""

from enum import StrEnum

from sqlmodel import col, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.evals import EvalRun
from models.reports import Evaluation
from rules.errors import not_found
from rules.permissions import Permission
from rules.reports import CaseChange, EvalType, Report, Selector, changes_between
from services.access.audit import audit
from services.access.policy import permitted_ids, require_permission
from services.datasets.deleting import DatasetDeleting
from services.evals.queries import readable_eval_runs, readable_searches
from services.reports import files
from services.work.paging import Listing
from services.work.transaction import Tx


class Cleanup(StrEnum):
    TRIM = "trim"
    DELETE_ALL = "delete_all"


def evaluations_by_id(tx: Tx, ids: list[str]) -> dict[str, Evaluation]:
    if not tx.caller.holds(Permission.REPORTS_MANAGE):
        return {}
    return {each.id: each for each in tx.db.exec(_readable(tx).where(col(Evaluation.id).in_(ids)))}


def list_reports(
    tx: Tx, kind: EvalType, scope: str | None = None, genre: str | None = None
) -> Listing[Evaluation]:
    """A scope or a genre that is left out matches all."""
    require_permission(tx, Permission.REPORTS_MANAGE)
    query = _readable(tx).where(Evaluation.type == kind, col(Evaluation.has_report))
    if scope is not None:
        query = query.where(Evaluation.scope == scope)
    if genre is not None:
        query = query.where(Evaluation.genre == genre)
    return Listing(query, Evaluation.id)


def require_evaluation(tx: Tx, evaluation_id: str) -> Evaluation:
    if found := evaluations_by_id(tx, [evaluation_id]).get(evaluation_id):
        return found
    raise not_found("The report")


def read_report(tx: Tx, evaluation_id: str) -> Report:
    return files.read(tx.store, tx.organisation_id, require_evaluation(tx, evaluation_id).id)


def compare_reports(tx: Tx, evaluation_id: str, other_id: str) -> list[CaseChange]:
    return changes_between(read_report(tx, evaluation_id), read_report(tx, other_id))


def clean_up(tx: Tx, selector: Selector, mode: Cleanup, all_scopes: bool) -> int:
    """Delete reports of this type, and say how many. The `last-run` file and eval runs stay."""
    wanted = (None, None) if all_scopes else (selector.scope, selector.genre)
    seen, deleted = set(), 0
    for evaluation in list_reports(tx, selector.type, *wanted).all(tx):
        configuration = (evaluation.scope, evaluation.genre, evaluation.case_key)
        in_scope = all_scopes or evaluation.scope == selector.scope
        if in_scope and (mode is Cleanup.DELETE_ALL or configuration in seen):
            files.history_path(tx.store, tx.organisation_id, evaluation.id).unlink(missing_ok=True)
            evaluation.has_report = False
            tx.emit(evaluation.id, "report.deleted")
            deleted += 1
        seen.add(configuration)
    audit(tx, "reports.deleted", tx.organisation_id, f"{deleted} ({mode})")
    return deleted


def delete_with_dataset(tx: Tx, deleting: DatasetDeleting) -> None:
    """Every report that quotes one of its cases."""
    asking = select(EvalRun.parent_id).where(EvalRun.dataset_id == deleting.dataset.id)
    for evaluation in tx.db.exec(select(Evaluation).where(col(Evaluation.id).in_(asking))):
        for path in files.copies_of(tx.store, tx.organisation_id, evaluation.type, evaluation.id):
            path.unlink(missing_ok=True)
        evaluation.has_report = evaluation.writes_report = False


def _readable(tx: Tx) -> SelectOfScalar[Evaluation]:
    """A report quotes cases and answers, so its reader must be able to see all of them."""
    answers = col(EvalRun.agent_id).in_(permitted_ids(tx, Agent, Permission.RUNS_VIEW))
    shown = readable_eval_runs(tx).where(or_(col(EvalRun.id).in_(readable_searches(tx)), answers))
    # Named apart from the statement: inside it, it would nest deeper than SQLite parses.
    ids = shown.with_only_columns(col(EvalRun.id)).cte()
    hidden = select(EvalRun.id).where(
        EvalRun.parent_id == Evaluation.id, col(EvalRun.id).not_in(select(ids.c.id))
    )
    return select(Evaluation).where(
        Evaluation.organisation_id == tx.organisation_id, ~hidden.exists()
    )
