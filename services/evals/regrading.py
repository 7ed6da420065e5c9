"""Catching up on undecided tries: what it would cost, and grading without asking the agent."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlmodel import col, func, select

from models.evals import COUNTED_STATUS, ITS_CASE, EvalCase, EvalRun, Try
from rules.errors import conflict
from rules.money import Price
from rules.pairs import CONFIRMING_TRIES
from rules.progress import WorkStatus
from rules.scores import TryStatus
from services.evals import lifecycle
from services.evals.bench import judge_of, respondents
from services.evals.cases import Slot, confirming_slots, first_slots
from services.evals.loading import PAGE, tasks_in
from services.evals.pricing import ASSUMED_SHARE_ASKED_AGAIN, Pricing, usual_answer
from services.evals.queries import require_controlled
from services.evals.summary import rescore
from services.evals.tries import Task, TryState
from services.spending import caps
from services.work import outbox
from services.work.transaction import Tx

JOB = "eval.regrade"


@dataclass(frozen=True, slots=True)
class Rest:
    tries: int
    price: Price
    priced: bool

    @property
    def allowance(self) -> int | None:
        return self.price.at_most if self.priced else None


def estimate_rest(tx: Tx, eval_run_id: str, grades_only: bool = False) -> Rest:
    """The estimate for resuming, or with `grades_only` for `regrade`."""
    run = require_controlled(tx, eval_run_id)
    judge, usual = judge_of(tx, run.grading), usual_answer(tx, run.agent_id)
    pricing, tries = Pricing(respondents(tx, run), judge, run.grading, usual), 0
    for task in _unsettled(tx, run):
        for state in filter(_lacks_grade, task.tries.values()):
            pricing.add_grade(task.case, state.side)
            tries += 1
        if not grades_only:
            tries += _add_answers(pricing, run, task)
    return Rest(tries, pricing.total(tx, lifecycle.account_of(run)), not pricing.unpriced)


def regrade(tx: Tx, eval_run_id: str, confirmed: int) -> EvalRun:
    """Have the judge look again at the stored answers that it gave no grade."""
    run = require_controlled(tx, eval_run_id)
    if run.status is not WorkStatus.COMPLETED:
        raise conflict(f"This eval run is {run.status}. Only one that has ended is graded again.")
    rest = estimate_rest(tx, run.id, grades_only=True)
    if not rest.tries:
        raise conflict("No stored answer lacks a grade.")
    caps.require_confirmed(rest.price, confirmed)
    outbox.enqueue(tx, JOB, run.id)
    run.regrading = True
    if rest.priced:
        caps.allow_more(tx, run.id, confirmed)
    caps.require_room(tx, lifecycle.account_of(run), rest.price.likely)
    lifecycle.await_judge_again(tx, run)
    lifecycle.tell(tx, run, "regrading")
    return run


def end(tx: Tx, eval_run_id: str, reason: str | None = None) -> None:
    run = tx.db.get_one(EvalRun, eval_run_id)
    run.regrading, run.reason = False, reason
    rescore(tx, run)


def halt(tx: Tx, eval_run_id: str, _: WorkStatus, reason: str) -> None:
    end(tx, eval_run_id, f"Grading again stopped. {reason}")


def _unsettled(tx: Tx, run: EvalRun) -> Iterator[Task]:
    """At least each case that lacks something. None does whose first tries all ended alike."""
    decided = COUNTED_STATUS.in_([TryStatus.PASSED, TryStatus.FAILED]) & ~col(Try.awaits_judge)
    slots = len(first_slots(run.kind, run.side_count))
    alike = func.min(COUNTED_STATUS) == func.max(COUNTED_STATUS)
    settled = (func.count() == slots) & (func.count().filter(decided) == slots) & alike
    asked = select(EvalCase.position).where(
        EvalCase.eval_run_id == run.id,
        col(EvalCase.exclusion).is_(None),
        ~select(settled).where(ITS_CASE).correlate(EvalCase).scalar_subquery(),
    )
    for page in sorted({position // PAGE for position in tx.db.exec(asked)}):
        yield from tasks_in(tx, run, range(page * PAGE, (page + 1) * PAGE))


def _add_answers(pricing: Pricing, run: EvalRun, task: Task) -> int:
    slots = first_slots(run.kind, run.side_count)
    settled = all(slot in task.tries and task.tries[slot].status.decided for slot in slots)
    confirming = confirming_slots(task, run.side_count)
    missing = [slot for slot in slots + confirming if _lacks_answer(task, slot)]
    for side, _ in missing:
        pricing.add(task.case, side, 1, 1)
    if run.side_count > 1 and not settled:
        likely = CONFIRMING_TRIES * ASSUMED_SHARE_ASKED_AGAIN
        for side in range(run.side_count):
            pricing.add(task.case, side, likely, CONFIRMING_TRIES)
    return len(missing)


def _lacks_answer(task: Task, slot: Slot) -> bool:
    state = task.tries.get(slot)
    return state is None or (state.status is TryStatus.INCOMPLETE and not state.run_id)


def _lacks_grade(state: TryState) -> bool:
    return bool(state.ungraded or (state.status is TryStatus.INCOMPLETE and state.run_id))
