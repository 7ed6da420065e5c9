"""What a job reads to begin an eval run, or to pick it up where it stopped."""

from sqlmodel import col, select

from models.datasets import CaseRevision
from models.evals import EvalCase, EvalRun, Side, Try
from models.runs import Run
from rules.conversation import Answer
from rules.errors import conflict
from rules.grading import with_checks
from rules.progress import WorkStatus
from services.evals.lifecycle import require_may_run, set_status
from services.evals.planning import side_fingerprint
from services.evals.tries import Bench, Task, TryState
from services.runs.runner import prepare
from services.spending.profiles import load_model
from services.work.transaction import Tx


def begin(tx: Tx, eval_run_id: str) -> Bench:
    run = tx.db.get_one(EvalRun, eval_run_id)
    require_may_run(tx, run)
    sides = tx.db.exec(
        select(Side).where(Side.eval_run_id == run.id).order_by(col(Side.number))
    ).all()
    prepared = [prepare(tx, side.candidate) for side in sides]
    if [side_fingerprint(each) for each in prepared] != [side.fingerprint for side in sides]:
        raise conflict("The agent's model was changed since this run began. Start a new run.")
    set_status(tx, run, WorkStatus.RUNNING)
    return Bench(run, prepared, load_model(tx, run.grading.judge_model))


def next_tasks(tx: Tx, run: EvalRun, after: int, limit: int) -> list[Task]:
    require_may_run(tx, run)
    query = (
        select(EvalCase.position, col(CaseRevision.content))
        .join(CaseRevision)
        .where(
            EvalCase.eval_run_id == run.id,
            EvalCase.position > after,
            col(EvalCase.exclusion).is_(None),
        )
        .order_by(col(EvalCase.position))
        .limit(limit)
    )
    tasks = {
        position: Task(position, with_checks(content, run.grading.checks))
        for position, content in tx.db.exec(query)
    }
    if tasks:
        span = col(Try.position).between(after + 1, max(tasks))
        for stored in tx.db.exec(select(Try).where(Try.eval_run_id == run.id, span)):
            tasks[stored.position].tries[stored.side, stored.number] = _state_of(tx, stored)
    return list(tasks.values())


def answer_of(run: Run) -> Answer:
    return Answer(
        output=run.output or "",
        tool_calls=run.tool_calls,
        passages=run.passages,
        cost=run.cost,
        latency_ms=run.latency_ms or 0,
    )


def _state_of(tx: Tx, stored: Try) -> TryState:
    return TryState(
        stored.position,
        stored.side,
        stored.number,
        stored.counted,
        stored.run_id,
        answer_of(tx.db.get_one(Run, stored.run_id)) if stored.awaits_judge else None,
        stored.scores,
        grading_cost=stored.grading_cost,
    )
