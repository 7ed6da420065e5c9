"""Starting, pausing, resuming and cancelling eval runs."""

from dataclasses import dataclass

from models.agents import Agent
from models.columns import now
from models.datasets import Dataset
from models.evals import EvalCase, EvalRun, Side
from rules.errors import conflict, invalid
from rules.permissions import Permission
from rules.progress import WorkStatus
from services.access.policy import require
from services.evals.planning import Plan, plan_ordinary
from services.evals.queries import require_eval_run
from services.spending import caps
from services.work import outbox
from services.work.transaction import Tx

JOB = "eval"
DEFAULT_CONCURRENCY = 16
MAX_CONCURRENCY = 1024


@dataclass(frozen=True, slots=True)
class EvalStatusChanged:
    run: EvalRun


def start_ordinary(
    tx: Tx,
    dataset_id: str,
    confirmed: int,
    compare: bool = False,
    version: int | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
) -> EvalRun:
    return start_confirmed(
        tx, plan_ordinary(tx, dataset_id, compare, version), confirmed, concurrency
    )


def start_confirmed(
    tx: Tx, plan: Plan, confirmed: int, concurrency: int = DEFAULT_CONCURRENCY
) -> EvalRun:
    """Start a run of its own, which never costs more than was confirmed."""
    caps.require_confirmed(plan.price, confirmed)
    caps.require_room(tx, plan.account, plan.price.likely)
    run = start(tx, plan, concurrency=concurrency)
    caps.set_limit(tx, run.id, confirmed)
    return run


def start(
    tx: Tx, plan: Plan, parent_id: str | None = None, concurrency: int = DEFAULT_CONCURRENCY
) -> EvalRun:
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise invalid(f"Concurrency is between 1 and {MAX_CONCURRENCY:,}.", "concurrency")
    run = EvalRun(
        organisation_id=tx.organisation_id,
        agent_id=plan.agent.id,
        dataset_id=plan.dataset.id,
        dataset_version=plan.dataset_version,
        kind=plan.kind,
        parent_id=parent_id,
        requested_by=tx.caller.member_id,
        grading=plan.grading,
        concurrency=concurrency,
        case_count=plan.asked,
        tries_planned=plan.asked * len(plan.sides),
    )
    _store_plan(tx, tx.add(run), plan)
    outbox.enqueue(tx, JOB, run.id)
    tell(tx, run, run.status)
    return run


def resume(tx: Tx, eval_run_id: str, more: int | None = None) -> EvalRun:
    """Go on with the missing tries. `more` allows that much beyond what was spent."""
    run = _controlled(tx, eval_run_id)
    if not run.status.resumable:
        raise conflict(f"This eval run is {run.status}.")
    outbox.enqueue(tx, JOB, run.id)
    if more is not None:
        caps.allow_more(tx, budget_of(run), more)
    set_status(tx, run, WorkStatus.QUEUED)
    return run


def cancel(tx: Tx, eval_run_id: str) -> EvalRun:
    run = _controlled(tx, eval_run_id)
    if run.status is WorkStatus.COMPLETED:
        raise conflict("This eval run has ended.")
    if run.status is not WorkStatus.CANCELLED:
        outbox.withdraw(tx, JOB, run.id)
        set_status(tx, run, WorkStatus.CANCELLED)
    return run


def halt(tx: Tx, eval_run_id: str, status: WorkStatus, reason: str) -> None:
    set_status(tx, tx.db.get_one(EvalRun, eval_run_id), status, reason)


def set_status(tx: Tx, run: EvalRun, status: WorkStatus, reason: str | None = None) -> None:
    run.status, run.reason = status, reason
    run.finished_at = None if status.resumable else now()
    tell(tx, run, run.status)
    tx.announce(EvalStatusChanged(run))


def budget_of(run: EvalRun) -> str:
    return run.parent_id or run.id


def require_may_run(tx: Tx, run: EvalRun) -> None:
    require(tx, Dataset, run.dataset_id, Permission.RUN)
    require(tx, Agent, run.agent_id, Permission.RUN)


def _controlled(tx: Tx, eval_run_id: str) -> EvalRun:
    """Another's run is steered only by those who may edit its agent."""
    run = require_eval_run(tx, eval_run_id)
    require_may_run(tx, run)
    if run.requested_by != tx.caller.member_id:
        require(tx, Agent, run.agent_id, Permission.EDIT)
    return run


def _store_plan(tx: Tx, run: EvalRun, plan: Plan) -> None:
    sides = (
        {
            "eval_run_id": run.id,
            "number": n,
            "name": s.name,
            "candidate": s.candidate,
            "fingerprint": f,
        }
        for n, (s, f) in enumerate(zip(plan.sides, plan.fingerprints, strict=True))
    )
    cases = (
        {"eval_run_id": run.id, "position": n, "revision_id": revision, "exclusion": exclusion}
        for n, (revision, exclusion) in enumerate(plan.cases)
    )
    tx.insert(Side, sides)
    tx.insert(EvalCase, cases)


def tell(tx: Tx, run: EvalRun, what: str) -> None:
    tx.emit(run.id, what)
    for topic in (run.agent_id, run.dataset_id):
        tx.emit(topic, f"eval.{what}", run.id)
