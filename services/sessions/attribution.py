"""Which change helped: each alone, on the same base and questions. The verdict stays."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.evals import EvalRun
from models.sessions import Attempt, Expense, ImprovementSession, SessionCharge
from rules.comparison import Verdict
from rules.errors import conflict
from rules.money import Price
from rules.sessions.transitions import Move
from services.evals import lifecycle
from services.sessions import money, pins
from services.sessions.moves import require_move, take_on, touch
from services.sessions.queries import attempt_of, steered
from services.sessions.testing import plan_test
from services.spending import caps
from services.suggestions.checks import CheckPlan
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Attribution:
    session: ImprovementSession
    attempt: Attempt
    plans: dict[str, CheckPlan]

    @property
    def price(self) -> Price:
        return sum((each.plan.price for each in self.plans.values()), Price())


def plan_attribution(tx: Tx, session_id: str, number: int) -> Attribution:
    """For the changes that have no verdict of their own yet."""
    session, _ = steered(tx, session_id)
    require_move(session, Move.SELECT)
    pins.require_unmoved(tx, session)
    attempt = attempt_of(tx, session, number)
    if attempt.verdict is None or len(attempt.selected) < 2:
        raise conflict("Only an attempt that tested two or more changes can be taken apart.")
    require_no_side_work(tx, session)
    plans = {
        key: plan_test(tx, session, attempt, {key: each.change})
        for key, each in zip(attempt.selected, attempt.tested, strict=True)
        if not _has_verdict(_run_of(tx, attempt, key))
    }
    if not plans:
        raise conflict("This attempt's changes have been tested one by one already.")
    return Attribution(session, attempt, plans)


def start_attribution(
    tx: Tx, session_id: str, number: int, confirmed: int, budget: int | None = None
) -> ImprovementSession:
    """After a failure it goes on, and buys no stored answer again."""
    planned = plan_attribution(tx, session_id, number)
    session, attempt = planned.session, planned.attempt
    price = money.allow(tx, session, planned.price, confirmed, budget)
    money.charge(tx, session, Expense.ATTRIBUTION, budget_of(attempt), price, number)
    caps.require_room(tx, next(iter(planned.plans.values())).plan.account, planned.price.likely)
    for key, each in planned.plans.items():
        _measure(tx, attempt, key, each)
    take_on(tx, session)
    touch(tx, session, "attributing")
    return session


def is_complete(tx: Tx, attempt: Attempt) -> bool:
    return all(_has_verdict(_run_of(tx, attempt, key)) for key in attempt.selected)


def _measure(tx: Tx, attempt: Attempt, key: str, planned: CheckPlan) -> None:
    earlier = _run_of(tx, attempt, key)
    if earlier and earlier.status.resumable:
        lifecycle.resume(tx, earlier.id)
        return
    run = lifecycle.start(tx, planned.plan, budget_of(attempt))
    replaced = {earlier.id: earlier.id} if earlier else {}
    attempt.attribution = attempt.attribution | replaced | {key: run.id}


def _run_of(tx: Tx, attempt: Attempt, key: str) -> EvalRun | None:
    return tx.db.get(EvalRun, attempt.attribution.get(key, ""))


def _has_verdict(run: EvalRun | None) -> bool:
    return bool(run and run.comparison and run.comparison.verdict is not Verdict.INCONCLUSIVE)


def budget_of(attempt: Attempt) -> str:
    return f"{attempt.id}:alone"


def unfinished_runs(tx: Tx, session: ImprovementSession) -> list[EvalRun]:
    """Every eval run that the session pays for and that has not ended."""
    paid = select(SessionCharge.budget_id).where(SessionCharge.session_id == session.id)
    query = select(EvalRun).where(
        col(EvalRun.parent_id).in_(paid), col(EvalRun.finished_at).is_(None)
    )
    return list(tx.db.exec(query))


def has_side_work(tx: Tx, session: ImprovementSession) -> bool:
    return any(run.status.under_way for run in unfinished_runs(tx, session))


def require_no_side_work(tx: Tx, session: ImprovementSession) -> None:
    """What is left of the budget is not known until it ends."""
    if has_side_work(tx, session):
        raise conflict("A check of this session is still running. Wait for it.")
