"""Reading sessions. They carry conversations, so that needs `runs:view`."""

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.sessions import Attempt, ImprovementSession
from models.suggestions import Suggestion
from rules.errors import not_found
from rules.sessions.transitions import HALTED
from services.access.policy import may, permitted_ids, require
from services.suggestions.queries import IMPROVE, READ
from services.work.paging import Listing
from services.work.transaction import Tx

IS_OPEN = col(ImprovementSession.finished_at).is_(None)


def sessions_by_id(tx: Tx, ids: list[str]) -> dict[str, ImprovementSession]:
    return {
        row.id: row for row in tx.db.exec(_readable(tx).where(col(ImprovementSession.id).in_(ids)))
    }


def require_session(tx: Tx, session_id: str) -> ImprovementSession:
    if session := sessions_by_id(tx, [session_id]).get(session_id):
        return session
    raise not_found("The session")


def steered(tx: Tx, session_id: str) -> tuple[ImprovementSession, Agent]:
    """A session for a caller who may start one, and so may take it on."""
    session = require_session(tx, session_id)
    return session, require(tx, Agent, session.agent_id, *IMPROVE)


def may_steer(tx: Tx, session: ImprovementSession) -> bool:
    return may(tx, Agent, session.agent_id, *IMPROVE)


def open_sessions(tx: Tx, agent_ids: list[str]) -> dict[str, ImprovementSession]:
    query = _readable(tx).where(col(ImprovementSession.agent_id).in_(agent_ids), IS_OPEN)
    return {session.agent_id: session for session in tx.db.exec(query)}


def list_sessions(tx: Tx, agent_id: str) -> Listing[ImprovementSession]:
    require(tx, Agent, agent_id, *READ)
    return Listing(
        _readable(tx).where(ImprovementSession.agent_id == agent_id), ImprovementSession.id
    )


def list_halted(tx: Tx) -> Listing[ImprovementSession]:
    """The sessions that wait for someone like the caller."""
    mine = col(ImprovementSession.agent_id).in_(permitted_ids(tx, Agent, *IMPROVE))
    query = select(ImprovementSession).where(
        mine, IS_OPEN, col(ImprovementSession.status).in_(HALTED)
    )
    return Listing(query, ImprovementSession.id)


def attempts_by_session(tx: Tx, ids: list[str]) -> dict[str, list[Attempt]]:
    """For sessions that the caller was allowed to read."""
    found: dict[str, list[Attempt]] = {session_id: [] for session_id in ids}
    query = select(Attempt).where(col(Attempt.session_id).in_(ids)).order_by(col(Attempt.number))
    for attempt in tx.db.exec(query):
        found[attempt.session_id].append(attempt)
    return found


def attempts_of(tx: Tx, session: ImprovementSession) -> list[Attempt]:
    return attempts_by_session(tx, [session.id])[session.id]


def attempt_of(tx: Tx, session: ImprovementSession, number: int | None = None) -> Attempt:
    """By default, the current one."""
    wanted = session.attempt if number is None else number
    query = select(Attempt).where(Attempt.session_id == session.id, Attempt.number == wanted)
    if attempt := tx.db.exec(query).first():
        return attempt
    raise not_found(f"Attempt {number}")


def changes_in(tx: Tx, attempt: Attempt) -> list[Suggestion]:
    query = select(Suggestion).where(Suggestion.request_id == (attempt.request_id or ""))
    return list(tx.db.exec(query.order_by(col(Suggestion.id))))


def selected_in(tx: Tx, attempt: Attempt) -> list[Suggestion]:
    return [each for each in changes_in(tx, attempt) if each.id in attempt.selected]


def _readable(tx: Tx) -> SelectOfScalar[ImprovementSession]:
    agents = permitted_ids(tx, Agent, *READ)
    return select(ImprovementSession).where(col(ImprovementSession.agent_id).in_(agents))
