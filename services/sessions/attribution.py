"""Which change helped: each alone, on the same base and questions. The verdict stays."""

from dataclasses import dataclass

from sqlmodel import col, select

from models.evals import EvalRun
from models.sessions import Attempt, Expense, ImprovementSession, SessionCharge
from rules.errors import conflict
from rules.money import Price
from rules.progress import WorkStatus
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
    session, _ = steered(tx, session_id)
    require_move(session, Move.SELECT)
    pins.require_unmoved(tx, session)
    attempt = attempt_of(tx, session, number)
    if attempt.verdict is None or len(attempt.selected) < 2:
        raise conflict("Only an attempt that tested two or more changes can be taken apart.")
    if attempt.attribution:
        raise conflict("This attempt's changes have been tested one by one already.")
    tested = zip(attempt.selected, attempt.tested, strict=True)
    return Attribution(
        session,
        attempt,
        {key: plan_test(tx, session, attempt, {key: each.change}) for key, each in tested},
    )


def start_attribution(
    tx: Tx, session_id: str, number: int, confirmed: int, budget: int | None = None
) -> ImprovementSession:
    planned = plan_attribution(tx, session_id, number)
    session, budget_id = planned.session, budget_of(planned.attempt)
    require_no_side_work(tx, session)
    session.budget = session.budget if budget is None else budget
    money.charge(
        tx,
        session,
        Expense.ATTRIBUTION,
        budget_id,
        money.allow(tx, session, planned.price, confirmed),
        number,
    )
    caps.require_room(tx, next(iter(planned.plans.values())).plan.account, planned.price.likely)
    planned.attempt.attribution = {
        key: lifecycle.start(tx, each.plan, budget_id).id for key, each in planned.plans.items()
    }
    take_on(tx, session)
    touch(tx, session, "attributing")
    return session


def budget_of(attempt: Attempt) -> str:
    return f"{attempt.id}:alone"


def unfinished_runs(tx: Tx, session: ImprovementSession) -> list[EvalRun]:
    """Every eval run that the session pays for and that has not ended."""
    paid = select(SessionCharge.budget_id).where(SessionCharge.session_id == session.id)
    query = select(EvalRun).where(
        col(EvalRun.parent_id).in_(paid), col(EvalRun.finished_at).is_(None)
    )
    return list(tx.db.exec(query))


def is_running(run: EvalRun) -> bool:
    return run.status in (WorkStatus.QUEUED, WorkStatus.RUNNING)


def require_no_side_work(tx: Tx, session: ImprovementSession) -> None:
    """What is left of the budget is not known until it ends."""
    if any(map(is_running, unfinished_runs(tx, session))):
        raise conflict("A check of this session is still running. Wait for it.")
