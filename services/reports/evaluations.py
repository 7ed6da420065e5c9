"""Starting and resuming an evaluation, and taking its eval runs in turn."""

from collections.abc import Sequence

from sqlmodel import col, select

from models.columns import now
from models.evals import EvalRun
from models.reports import Evaluation
from models.spending import Purpose
from rules.permissions import Permission
from rules.progress import WorkStatus
from rules.results import RunOptions
from services.access.policy import require_permission
from services.evals import lifecycle
from services.evals.planning import matches_plan
from services.evals.queries import sides_of
from services.evals.regrading import Rest
from services.reports.selecting import Selected
from services.spending import caps
from services.work import outbox
from services.work.transaction import Tx

JOB = "report"


def start(
    tx: Tx, selected: Selected, confirmed: int, options: RunOptions, writes_report: bool = True
) -> Evaluation:
    require_permission(tx, Permission.REPORTS_MANAGE)
    caps.require_confirmed(selected.price, confirmed)
    caps.require_room(
        tx, caps.Account(tx.organisation_id, None, Purpose.EVALS), selected.price.likely
    )
    selector = selected.selector
    evaluation = Evaluation(
        organisation_id=tx.organisation_id,
        type=selector.type,
        scope=selector.scope,
        genre=selector.genre,
        case_key=selector.case_key,
        requested_by=tx.caller.member_id,
        writes_report=writes_report,
    )
    runs = [lifecycle.start_confirmed(tx, p, p.price.at_most, options) for p in selected.plans]
    for run in runs:
        run.parent_id = evaluation.id
    _hold_back(tx, runs[1:])
    tx.emit(evaluation.id, f"evaluation.{evaluation.status}")
    return tx.add(evaluation)


def find_earlier(tx: Tx, selected: Selected) -> Evaluation | None:
    """The selector's latest evaluation, if cases, grading and sides are still what they were."""
    selector = selected.selector
    query = select(Evaluation).where(
        Evaluation.organisation_id == tx.organisation_id,
        Evaluation.type == selector.type,
        Evaluation.scope == selector.scope,
        Evaluation.genre == selector.genre,
        Evaluation.case_key == selector.case_key,
    )
    latest = tx.db.exec(query.order_by(col(Evaluation.id).desc()).limit(1)).first()
    runs = runs_of(tx, latest.id) if latest else []
    if len(runs) != len(selected.plans):
        return None
    pairs = zip(runs, selected.plans, strict=True)
    return latest if all(matches_plan(tx, run, plan) for run, plan in pairs) else None


def resume(
    tx: Tx, evaluation_id: str, rests: dict[str, Rest], options: RunOptions, writes_report: bool
) -> None:
    """`rests` are the confirmed estimates of the eval runs that have something left to do."""
    require_permission(tx, Permission.REPORTS_MANAGE)
    evaluation = tx.db.get_one(Evaluation, evaluation_id)
    evaluation.began_at, evaluation.writes_report = now(), writes_report
    runs = [lifecycle.resume(tx, run_id, rest.allowance, options) for run_id, rest in rests.items()]
    _hold_back(tx, runs[1:])
    if not runs:
        outbox.enqueue(tx, JOB, evaluation.id)


def runs_of(tx: Tx, evaluation_id: str) -> list[EvalRun]:
    query = select(EvalRun).where(EvalRun.parent_id == evaluation_id)
    return list(tx.db.exec(query.order_by(col(EvalRun.id))))


def follow_eval_run(tx: Tx, change: lifecycle.EvalStatusChanged) -> None:
    run = change.run
    evaluation = tx.db.get(Evaluation, run.parent_id) if run.parent_id else None
    if evaluation is None:
        return
    waiting = [each for each in runs_of(tx, evaluation.id) if each.status is WorkStatus.QUEUED]
    if run.status is WorkStatus.COMPLETED:
        _go_on(tx, evaluation, run, waiting)
        return
    if not run.status.under_way:
        _stop(tx, waiting, run.status, run.reason)
    set_status(tx, evaluation.id, run.status, run.reason)


def set_status(tx: Tx, evaluation_id: str, status: WorkStatus, reason: str | None = None) -> None:
    evaluation = tx.db.get_one(Evaluation, evaluation_id)
    evaluation.status, evaluation.reason = status, reason
    tx.emit(evaluation.id, f"evaluation.{status}")


def _go_on(tx: Tx, evaluation: Evaluation, ended: EvalRun, waiting: list[EvalRun]) -> None:
    summary = sides_of(tx, ended)[0].summary
    if ended.options.fail_fast and summary and summary.passed < ended.case_count:
        _stop(tx, waiting, WorkStatus.PAUSED, "A case of an earlier dataset did not pass.")
    elif waiting:
        outbox.enqueue(tx, lifecycle.JOB, waiting[0].id)
        return
    outbox.enqueue(tx, JOB, evaluation.id)


def _stop(tx: Tx, runs: Sequence[EvalRun], status: WorkStatus, reason: str | None) -> None:
    _hold_back(tx, runs)
    for run in runs:
        run.status, run.reason = status, reason
        lifecycle.tell(tx, run, status)


def _hold_back(tx: Tx, runs: Sequence[EvalRun]) -> None:
    for run in runs:
        outbox.withdraw(tx, lifecycle.JOB, run.id)
