"""What a job reads to begin an eval run, or to pick it up where it stopped."""

from collections.abc import Iterator

from sqlmodel import col, select

from models.datasets import CaseRevision
from models.evals import EvalCase, EvalRun, Progress, Try
from models.runs import Run
from rules.conversation import Answer
from rules.grading import with_checks
from rules.progress import WorkStatus
from services.evals.bench import Bench, load_bench
from services.evals.lifecycle import forgive_lost_calls, set_status
from services.evals.queries import require_may_run
from services.evals.tries import STORED, Task, TryState
from services.work.transaction import Tx

PAGE = 500


def begin(tx: Tx, eval_run_id: str) -> Bench:
    bench = load_bench(tx, eval_run_id)
    forgive_lost_calls(tx, bench.run)
    if bench.run.status is not WorkStatus.RUNNING:
        set_status(tx, bench.run, WorkStatus.RUNNING)
    return bench


def next_tasks(tx: Tx, run: EvalRun, after: int, *only: bool) -> list[Task]:
    require_may_run(tx, run)
    asked = (col(EvalCase.eval_run_id) == run.id) & col(EvalCase.exclusion).is_(None)
    query = select(EvalCase.position, col(CaseRevision.content)).join(CaseRevision)
    query = query.where(asked, EvalCase.position > after, *only).order_by(col(EvalCase.position))
    tasks = {
        position: Task(position, with_checks(content, run.grading.checks))
        for position, content in tx.db.exec(query.limit(PAGE))
    }
    for state in _states(tx, run, after + 1, max(tasks, default=after)):
        tasks[state.position].tries[state.side, state.number] = state
    span = col(Progress.position).between(after + 1, max(tasks, default=after))
    for each in tx.db.exec(select(Progress).where(Progress.eval_run_id == run.id, span)):
        tasks[each.position].begun[each.side, each.number] = each.transcript
    return list(tasks.values())


def tasks_in(tx: Tx, run: EvalRun, span: range) -> list[Task]:
    """For a span of at most a page."""
    return next_tasks(tx, run, span.start - 1, EvalCase.position < span.stop)


def answer_of(run: Run) -> Answer:
    return Answer(
        output=run.output or "",
        tool_calls=run.tool_calls,
        passages=run.passages,
        cost=run.cost,
        latency_ms=run.latency_ms or 0,
    )


def _states(tx: Tx, run: EvalRun, first: int, last: int) -> Iterator[TryState]:
    query = select(Try, Run).outerjoin(Run, (col(Run.id) == Try.run_id) & col(Try.awaits_judge))
    span = col(Try.position).between(first, last)
    for stored, answered in tx.db.exec(query.where(Try.eval_run_id == run.id, span)):
        columns = {name: getattr(stored, name) for name in STORED}
        columns["status"] = stored.counted
        waits = answered is not None and not stored.overturned
        yield TryState(**columns, ungraded=answer_of(answered) if waits else None)
