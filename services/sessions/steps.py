"""At a halt: what the next step would cost or why it is blocked, and going on with it."""

from dataclasses import dataclass, replace
from enum import StrEnum

from models.datasets import Dataset
from models.sessions import Attempt, Expense, ImprovementSession
from rules.changes.kinds import StoredChange
from rules.errors import ErrorCode, Refusal, invalid
from rules.money import Price
from rules.sessions.transitions import MAX_ATTEMPTS, Move, Step, can
from rules.splits import MIN_HELD_OUT
from services.access.audit import audit
from services.sessions import money, pins, verdicts
from services.sessions.attempts import draw_for, held_out_of, new_attempt, wish_of
from services.sessions.attribution import require_no_side_work
from services.sessions.moves import move, require_move, take_on
from services.sessions.queries import attempt_of, may_steer, require_session, steered
from services.sessions.starting import too_few
from services.sessions.testing import plan_test
from services.spending import caps
from services.suggestions import checks, requests
from services.suggestions.estimate import Outlook, Wish, estimate_request, foreseen_check, survey
from services.suggestions.sources import sources_of
from services.work.transaction import Tx

MAX_NOTE = 4000


class Block(StrEnum):
    NOTHING_TO_LEARN = "nothing_to_learn"
    MISSING_HOLDOUT = "missing_holdout"
    ATTEMPTS_USED = "attempts_used"
    STALE = "stale"


@dataclass(frozen=True, slots=True)
class Blocked:
    reason: Block
    message: str
    missing: int | None = None

    def refusal(self) -> Refusal:
        return Refusal(
            ErrorCode.TOO_FEW_QUESTIONS if self.missing else ErrorCode.CONFLICT, self.message
        )


@dataclass(frozen=True, slots=True)
class NextChanges:
    attempt: Attempt
    wish: Wish
    outlook: Outlook

    @property
    def price(self) -> Price:
        return self.outlook.price


@dataclass(frozen=True, slots=True)
class NextTest:
    attempt: Attempt
    planned: checks.CheckPlan

    @property
    def price(self) -> Price:
        """The most includes the repeat of an inconclusive test."""
        once = self.planned.plan.price
        return Price(likely=once.likely, at_most=2 * once.at_most)


def blocked(tx: Tx, session_id: str, note: str = "") -> Blocked | None:
    """Why going on from this halt would be refused, whatever it costs. Nothing is priced."""
    session = require_session(tx, session_id)
    if not can(session.state, Move.CONTINUE):
        return None
    if session.step is Step.RESULT and session.attempt >= MAX_ATTEMPTS:
        return Blocked(Block.ATTEMPTS_USED, f"A session makes at most {MAX_ATTEMPTS} attempts.")
    if pins.what_moved(tx, session):
        return Blocked(Block.STALE, "What this session began from has changed. Start a new one.")
    attempt = _next_attempt(tx, session, note)
    if missing := max(0, MIN_HELD_OUT - len(attempt.held_out)):
        return Blocked(Block.MISSING_HOLDOUT, too_few(missing), missing)
    if session.step is not Step.CHANGES and _has_no_lessons(tx, session, attempt):
        return Blocked(
            Block.NOTHING_TO_LEARN, "No answer that the improver would read is the agent's fault."
        )
    return None


def next_step(
    tx: Tx, session_id: str, budget: int | None = None, note: str = ""
) -> NextChanges | NextTest:
    """It stores nothing. `budget` is what the session's would be raised to."""
    session, agent = steered(tx, session_id)
    require_move(session, Move.CONTINUE)
    if block := blocked(tx, session_id, note):
        raise block.refusal()
    attempt = _next_attempt(tx, session, note)
    if session.step is Step.CHANGES:
        return NextTest(attempt, plan_test(tx, session, attempt))
    test = foreseen_check(
        tx, agent, tx.db.get_one(Dataset, session.dataset_id), held_out_of(tx, session, attempt)
    )
    room = max(0, money.left_of(tx, session, budget) - test.price.likely)
    wish = replace(wish_of(tx, session, attempt), budget=room, note=note)
    return NextChanges(attempt, wish, estimate_request(tx, wish))


def next_step_if_any(
    tx: Tx, session_id: str, budget: int | None, note: str
) -> NextChanges | NextTest | None:
    session = require_session(tx, session_id)
    possible = (
        can(session.state, Move.CONTINUE) and may_steer(tx, session) and not blocked(tx, session_id)
    )
    return next_step(tx, session_id, budget, note) if possible else None


def continue_session(
    tx: Tx, session_id: str, confirmed: int, budget: int | None = None, note: str | None = None
) -> ImprovementSession:
    """Run the next step or, from the result, try again."""
    if len(note or "") > MAX_NOTE:
        raise invalid(f"A note has at most {MAX_NOTE:,} characters.", "note")
    step = next_step(tx, session_id, budget, note or "")
    session, _ = steered(tx, session_id)
    require_no_side_work(tx, session)
    price = money.allow(tx, session, step.price, confirmed, budget)
    verdicts.withdraw(tx, session)
    take_on(tx, session)
    if isinstance(step, NextTest):
        _begin_test(tx, session, step, price)
    else:
        _begin_changes(tx, session, step, price, note or "")
    audit(tx, "session.continued", session.id, f"attempt {session.attempt}")
    move(tx, session, Move.CONTINUE)
    return session


def _has_no_lessons(tx: Tx, session: ImprovementSession, attempt: Attempt) -> bool:
    """It is not known for a reader who could not run the step, and whom starting it tells why."""
    try:
        return not survey(tx, wish_of(tx, session, attempt)).has_lessons
    except Refusal:
        return False


def _next_attempt(tx: Tx, session: ImprovementSession, note: str) -> Attempt:
    """At the result a new one, not yet stored, and otherwise the current one."""
    if session.step is not Step.RESULT:
        return attempt_of(tx, session)
    number = session.attempt + attempt_of(tx, session).ended
    return new_attempt(
        session, number, draw_for(tx, session, number, sources_of(tx, session.id)), note
    )


def _begin_changes(
    tx: Tx, session: ImprovementSession, step: NextChanges, price: Price, note: str
) -> None:
    attempt = tx.add(step.attempt)
    session.attempt, attempt.note = attempt.number, note
    attempt.request_id = requests.begin_request(tx, step.wish, step.outlook, price.at_most).id
    money.charge(tx, session, Expense.CHANGES, attempt.request_id, price, attempt.number)


def _begin_test(tx: Tx, session: ImprovementSession, step: NextTest, price: Price) -> None:
    attempt = step.attempt
    caps.require_room(tx, step.planned.plan.account, step.price.likely)
    attempt.tested = tuple(StoredChange(change=each) for each in step.planned.changes.values())
    attempt.tested_by = tx.caller.member_id
    attempt.test_run_id = checks.start_within(tx, step.planned, attempt.id).id
    money.charge(tx, session, Expense.TEST, attempt.id, price, attempt.number)
