"""Tells whoever ran a session's last step about each halt and ending."""

from models.agents import Agent
from models.sessions import Expense, ImprovementSession, SessionCharge
from rules.errors import Refusal
from rules.notifications import NotificationKind
from rules.sessions.transitions import WORKING, Move, Status, Step
from services.access.acting import acting_for
from services.evals.lifecycle import EvalStatusChanged
from services.notifications.sending import notify
from services.sessions import steps
from services.sessions.attribution import has_side_work, is_complete
from services.sessions.moves import SessionMoved, touch
from services.sessions.queries import attempt_of
from services.work.transaction import Tx

_HALTS = {
    (Status.WAITING, Step.UNDERSTAND): "See what went wrong.",
    (Status.WAITING, Step.CHANGES): "The changes are ready for you.",
    (Status.READY, Step.RESULT): "The changes made it better.",
}


def tell_of_move(tx: Tx, moved: SessionMoved) -> None:
    """Nobody is told what they have just done themselves, unless they did it elsewhere."""
    session = moved.session
    by_the_actor = session.decided_by == session.acting_member_id and not session.detail
    if session.status in WORKING or moved.move in (Move.SELECT, Move.GO_BACK) or by_the_actor:
        return
    reason = f" ({session.reason.replace('_', ' ')})" if session.reason else ""
    news = _HALTS.get((session.status, session.step), f"The session is {session.status}{reason}.")
    kind = (
        NotificationKind.SESSION_ENDED if session.finished_at else NotificationKind.SESSION_HALTED
    )
    _tell(
        tx,
        session,
        session.acting_member_id,
        kind,
        f"{news} {_block(tx, session)}",
        str(session.active_at),
    )


def tell_of_attribution(tx: Tx, change: EvalStatusChanged) -> None:
    charge = tx.db.get(SessionCharge, change.run.parent_id or "")
    if charge is None or charge.expense is not Expense.ATTRIBUTION or change.run.status.under_way:
        return
    session = tx.db.get_one(ImprovementSession, charge.session_id)
    if not session.finished_at and not has_side_work(tx, session):
        touch(tx, session, "attributed")
        complete = is_complete(tx, attempt_of(tx, session, charge.attempt))
        news = f"{'Its' if complete else 'Not all of its'} changes were tested one by one."
        _tell(
            tx,
            session,
            charge.confirmed_by,
            NotificationKind.ATTRIBUTION_ENDED,
            news,
            str(session.active_at),
        )


def _block(tx: Tx, session: ImprovementSession) -> str:
    """What would be refused next."""
    try:
        with acting_for(tx, session.acting_member_id, session.acting_key_id) as theirs:
            blocked = steps.blocked(theirs, session.id)
    except Refusal:
        return ""
    return blocked.message if blocked else ""


def _tell(
    tx: Tx, session: ImprovementSession, member_id: str, kind: NotificationKind, news: str, key: str
) -> None:
    title = f"Improving {tx.db.get_one(Agent, session.agent_id).name}: {news.strip()}"
    notify(tx, member_id, kind, session.id, session.agent_id, title, f"{session.id}:{key}")
