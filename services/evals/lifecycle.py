"""Starting, pausing, resuming and cancelling eval runs."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import func
from sqlmodel import col, delete, select, update

from models.columns import now
from models.evals import EvalCase, EvalKind, EvalRun, Progress, Side, Try
from models.spending import LedgerEntry, Purpose
from rules.errors import conflict
from rules.progress import WorkStatus
from rules.results import RunOptions
from rules.scores import TryStatus
from services.evals import reuse, shares
from services.evals.planning import Plan
from services.evals.queries import require_controlled
from services.evals.recording import recount
from services.spending import caps, ledger
from services.work import outbox
from services.work.transaction import Tx

JOB = "eval"
_USUAL = RunOptions()

UNDECIDED_TRY = (col(Try.status) == TryStatus.INCOMPLETE) & col(Try.overturned).is_(None)


@dataclass(frozen=True, slots=True)
class EvalStatusChanged:
    run: EvalRun


def start_confirmed(tx: Tx, plan: Plan, confirmed: int, options: RunOptions = _USUAL) -> EvalRun:
    """Start a run of its own, with what was confirmed as its budget."""
    caps.require_confirmed(plan.price, confirmed)
    caps.require_room(tx, plan.account, plan.price.likely)
    run = start(tx, plan, options=options)
    caps.set_limit(tx, run.id, confirmed if plan.priced else None)
    return run


def start(
    tx: Tx, plan: Plan, parent_id: str | None = None, options: RunOptions = _USUAL
) -> EvalRun:
    """With `parent_id`, it spends that work's budget."""
    run = EvalRun(
        organisation_id=tx.organisation_id,
        agent_id=plan.dataset.agent_id,
        dataset_id=plan.dataset.id,
        dataset_version=plan.dataset_version,
        kind=plan.kind,
        parent_id=parent_id,
        requested_by=tx.caller.member_id,
        grading=plan.grading,
        options=options,
        case_count=plan.asked,
        side_count=len(plan.sides),
    )
    run.budget_id = parent_id or run.id
    _store_plan(tx, tx.add(run), plan)
    outbox.enqueue(tx, JOB, run.id)
    tell(tx, run, run.status)
    return run


def resume(
    tx: Tx, eval_run_id: str, more: int | None = None, options: RunOptions | None = None
) -> EvalRun:
    """Go on with missing and incomplete tries. `more` allows that much beyond what was spent."""
    run = require_controlled(tx, eval_run_id)
    if not can_resume(run):
        raise conflict(f"This eval run is {run.status}.")
    outbox.enqueue(tx, JOB, run.id)
    forgive_lost_calls(tx, run)
    if more is not None:
        caps.allow_more(tx, run.budget_id, more)
    unanswered = UNDECIDED_TRY & col(Try.run_id).is_(None)
    tx.db.exec(delete(Try).where(col(Try.eval_run_id) == run.id, unanswered))
    await_judge_again(tx, run)
    run.options = options or run.options
    run.comparison = run.stability = None
    set_status(tx, run, WorkStatus.QUEUED)
    return run


def resume_by_hand(tx: Tx, eval_run_id: str, more: int | None) -> EvalRun:
    if is_step(require_controlled(tx, eval_run_id)):
        raise conflict("This eval run is a step of a session or a request. Go on with that.")
    return resume(tx, eval_run_id, more)


def is_step(run: EvalRun) -> bool:
    """Whether it spends the budget of work that has its own rules for going on."""
    return run.budget_id != run.id and run.kind in (EvalKind.TRAINING, EvalKind.CHECK)


def can_resume(run: EvalRun) -> bool:
    """An ended run can catch up on undecided cases, unless other work has acted on its result."""
    reopens = run.status is WorkStatus.COMPLETED and run.budget_id == run.id and run.has_gaps
    return not run.regrading and (run.status.resumable or reopens)


def await_judge_again(tx: Tx, run: EvalRun) -> None:
    answered = UNDECIDED_TRY & col(Try.run_id).is_not(None)
    tx.db.exec(
        update(Try).where(col(Try.eval_run_id) == run.id, answered).values(awaits_judge=True)
    )
    recount(tx, run)


def cancel(tx: Tx, eval_run_id: str) -> EvalRun:
    run = require_controlled(tx, eval_run_id)
    if run.status is WorkStatus.COMPLETED:
        raise conflict("This eval run has ended.")
    if run.status is not WorkStatus.CANCELLED:
        outbox.withdraw(tx, JOB, run.id)
        set_status(tx, run, WorkStatus.CANCELLED)
    return run


def halt(tx: Tx, eval_run_id: str, status: WorkStatus, reason: str) -> None:
    if not shares.ask_to_stop(tx, JOB, eval_run_id, status, reason):
        outbox.withdraw(tx, JOB, eval_run_id)  # a worker may have been about to join
        set_status(tx, tx.db.get_one(EvalRun, eval_run_id), status, reason)


def set_status(tx: Tx, run: EvalRun, status: WorkStatus, reason: str | None = None) -> None:
    run.status, run.reason = status, reason
    run.finished_at = None if status.resumable else now()
    if not status.resumable:
        forget_steps(tx, run.id)
    tell(tx, run, status)
    tx.announce(EvalStatusChanged(run))


def forget_steps(tx: Tx, eval_run_id: str) -> None:
    tx.db.exec(delete(Progress).where(col(Progress.eval_run_id) == eval_run_id))


def forgive_lost_calls(tx: Tx, run: EvalRun) -> None:
    """Charge the calls that died with a process, and make room to ask them again.

    Only a run's own budget grows. Monthly caps and a parent's budget stay as they are.
    """
    ledger.write_off_abandoned(tx, run.id)
    written_off = (LedgerEntry.work_id == run.id, LedgerEntry.model == "")
    lost = int(tx.db.exec(select(func.sum(LedgerEntry.amount)).where(*written_off)).one() or 0)
    limit = caps.limits(tx, [run.id]).get(run.id)
    if limit is not None and lost > run.forgiven:
        caps.set_limit(tx, run.id, limit + lost - run.forgiven)
        run.forgiven = lost


def account_of(run: EvalRun) -> caps.Account:
    budget_id = run.id if run.regrading else run.budget_id
    return caps.Account(run.organisation_id, run.agent_id, Purpose.EVALS, run.id, budget_id)


def tell(tx: Tx, run: EvalRun, what: str) -> None:
    tx.emit(run.id, what)
    for topic in filter(None, (run.agent_id, run.dataset_id)):
        tx.emit(topic, f"eval.{what}", run.id)


def _store_plan(tx: Tx, run: EvalRun, plan: Plan) -> None:
    for number, (side, fingerprint) in enumerate(zip(plan.sides, plan.fingerprints, strict=True)):
        named: dict[str, Any] = {
            "name": side.name,
            "candidate": side.candidate,
            "fingerprint": fingerprint,
        }
        tx.add(Side(eval_run_id=run.id, number=number, **named))
    cases = (
        {"eval_run_id": run.id, "position": n, "revision_id": revision, "exclusion": exclusion}
        for n, (revision, exclusion) in enumerate(plan.cases)
    )
    tx.insert(EvalCase, cases)
    if plan.source:
        reuse.copy_tries(tx, plan.source, run)
    recount(tx, run)
