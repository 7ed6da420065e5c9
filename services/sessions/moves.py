"""Carries out one row of the table of transitions."""

from dataclasses import dataclass

from models.columns import now
from models.sessions import ImprovementSession
from rules.sessions import transitions
from rules.sessions.transitions import OPEN, Move, Reason
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class SessionMoved:
    session: ImprovementSession
    move: Move


def move(
    tx: Tx,
    session: ImprovementSession,
    how: Move,
    reason: Reason | None = None,
    detail: str | None = None,
) -> None:
    session.status, session.step = transitions.after(session.state, how)
    session.reason, session.detail = reason, detail
    session.finished_at = None if session.status in OPEN else now()
    touch(tx, session, session.status)
    tx.announce(SessionMoved(session, how))


def require_move(session: ImprovementSession, how: Move) -> None:
    transitions.after(session.state, how)


def touch(tx: Tx, session: ImprovementSession, what: str) -> None:
    """Tell subscribers, and begin its idle week anew."""
    session.active_at = now()
    tx.emit(session.id, what)
    tx.emit(session.agent_id, f"session.{what}", session.id)


def take_on(tx: Tx, session: ImprovementSession) -> None:
    session.acting_member_id, session.acting_key_id = tx.caller.member_id, tx.caller.key_id
