"""The ways in which a session ends."""

from datetime import timedelta

from sqlmodel import col, select

from models.agents import Agent
from models.columns import now
from models.sessions import ImprovementSession
from models.suggestions import HelperRequest, Suggestion, SuggestionState
from rules.changes.applying import resulting_spec
from rules.changes.kinds import SkillChange
from rules.errors import conflict, forbidden
from rules.permissions import Permission, Role
from rules.releases import SuiteSettings
from rules.sessions.transitions import HALTED, Move, Reason, Status
from rules.spec import Spec
from services.access.audit import audit
from services.access.policy import require
from services.agents.drafts import DraftChanged
from services.agents.versions import Published, publish
from services.datasets.editing import DatasetChanged
from services.sessions import pins, verdicts
from services.sessions.attribution import unfinished_runs
from services.sessions.moves import SessionMoved, move, require_move, touch
from services.sessions.queries import IS_OPEN, attempt_of, require_session, selected_in, steered
from services.suggestions import decisions, requests
from services.suggestions.obstacles import Decision, require_possible
from services.suggestions.panel import PanelChanged
from services.suites.catalogue import SuiteChanged, create_suite
from services.suites.queries import every_suite
from services.work.store import Store
from services.work.transaction import Tx

IDLE_LIMIT = timedelta(days=7)
SUITE_NAME = "no-regressions"


def finish_session(
    tx: Tx, session_id: str, publishing: bool, add_suite: bool = False
) -> ImprovementSession:
    """Accept the tested changes in the tested wording. The suite runs on later publishes."""
    session = require_finishable(tx, session_id, publishing)
    waiting = _waiting(tx, session)
    _decide(tx, session, Move.PUBLISH if publishing else Move.ACCEPT)
    for suggestion in waiting:
        decisions.accept(tx, suggestion.id)
    if publishing:
        session.version_id = publish(tx, session.agent_id).latest_version_id
    if add_suite:
        if not can_add_suite(tx, session):
            raise conflict("This agent has a suite already.")
        create_suite(tx, session.dataset_id, SUITE_NAME, SuiteSettings(on_publish=True))
    return session


def can_add_suite(tx: Tx, session: ImprovementSession) -> bool:
    return not every_suite(tx, session.agent_id)


def require_finishable(tx: Tx, session_id: str, publishing: bool) -> ImprovementSession:
    session, agent = steered(tx, session_id)
    require_move(session, Move.ACCEPT)
    if publishing:
        require(tx, Agent, agent.id, Permission.PUBLISH)
    waiting = _waiting(tx, session)
    _require_as_tested(tx, session, agent, waiting)
    for suggestion in waiting:
        require_possible(tx, suggestion, Decision.ACCEPT)
    return session


def discard_session(tx: Tx, session_id: str) -> ImprovementSession:
    """Dismiss what of this session waits. What was accepted stays."""
    session, _ = steered(tx, session_id)
    if session.status is not Status.DISCARDED:
        waiting = _waiting(tx, session)
        _decide(tx, session, Move.DISCARD)
        for suggestion in waiting:
            decisions.dismiss(tx, suggestion.id)
    return session


def cancel_session(tx: Tx, session_id: str) -> ImprovementSession:
    session = require_session(tx, session_id)
    is_admin = tx.caller.role in (Role.OWNER, Role.ADMIN)
    if not (is_admin or session.created_by == tx.caller.member_id) or not tx.caller.within_key(
        Permission.EDIT
    ):
        raise forbidden("Only who started a session, or an admin, can cancel it.")
    if session.status is not Status.CANCELLED:
        require_move(session, Move.CANCEL)
        verdicts.withdraw(tx, session)
        _decide(tx, session, Move.CANCEL)
    return session


def stop_work(tx: Tx, moved: SessionMoved) -> None:
    session = moved.session
    if session.finished_at or moved.move is Move.GO_BACK:
        unfinished = select(HelperRequest).where(HelperRequest.parent_id == session.id)
        for request in tx.db.exec(unfinished).all():
            requests.abandon(tx, request)
        for run in unfinished_runs(tx, session):
            requests.abandon_eval_run(tx, run.id)


def follow_panel(tx: Tx, change: PanelChanged) -> None:
    """Deciding on all its changes outside the session ends it too."""
    session = _open_session(tx, change.agent.id)
    if session is None or session.status is not Status.READY or _waiting(tx, session):
        return
    changes = selected_in(tx, attempt_of(tx, session, session.selected_attempt))
    if any(each.state is SuggestionState.REPLACED for each in changes):
        move(tx, session, Move.GO_STALE, Reason.REPLACED)
    else:
        how = Move.ACCEPT if any(each.change.applied for each in changes) else Move.DISCARD
        _decide(tx, session, how, "Its changes were decided one by one.")


def follow_draft(tx: Tx, change: DraftChanged) -> None:
    _close_if_moved(tx, change.agent.id, spare=Status.READY)


def follow_dataset(tx: Tx, change: DatasetChanged) -> None:
    _close_if_moved(tx, change.dataset.agent_id or "", spare=Status.READY)


def follow_suite(tx: Tx, change: SuiteChanged) -> None:
    _close_if_moved(tx, change.agent_id, spare=Status.READY)


def follow_publishing(tx: Tx, published: Published) -> None:
    """A draft that was kept, and is published unchanged, is the version of its session."""
    agent = published.agent
    _close_if_moved(tx, agent.id)
    kept = (ImprovementSession.agent_id == agent.id, ImprovementSession.status == Status.ACCEPTED)
    query = (
        select(ImprovementSession).where(*kept).order_by(col(ImprovementSession.id).desc()).limit(1)
    )
    session = tx.db.exec(query).first()
    if session and session.version_id is None and tested_spec(tx, session) == agent.draft:
        session.version_id = published.version.id
        touch(tx, session, "version_recorded")


async def look_after(store: Store) -> None:
    """Close what is idle or has lost its suite's pin, and take up unreadable results."""
    for organisation_id, session_id in await store.read(None, _needing_care):
        await store.write(organisation_id, _care_for, session_id)


def tested_spec(tx: Tx, session: ImprovementSession) -> Spec:
    tested = attempt_of(tx, session, session.selected_attempt).tested
    return resulting_spec(session.base, (each.change for each in tested))


def _needing_care(tx: Tx) -> list[tuple[str, str]]:
    halted = tx.db.exec(
        select(ImprovementSession).where(IS_OPEN, col(ImprovementSession.status).in_(HALTED))
    )
    return [(s.organisation_id, s.id) for s in halted.all() if _is_idle(s) or _is_unread(tx, s)]


def _care_for(tx: Tx, session_id: str) -> None:
    session = tx.db.get_one(ImprovementSession, session_id)
    if session.status in HALTED and _is_idle(session):
        move(tx, session, Move.GO_STALE, Reason.EXPIRED)
    elif _is_unread(tx, session):
        verdicts.reconsider(tx, session, attempt_of(tx, session, session.selected_attempt))


def _is_idle(session: ImprovementSession) -> bool:
    return session.active_at < now() - IDLE_LIMIT


def _is_unread(tx: Tx, session: ImprovementSession) -> bool:
    if session.status is not Status.READY:
        return False
    attempt = attempt_of(tx, session, session.selected_attempt)
    return attempt.verdict != verdicts.verdict_of(tx, session, attempt)


def _close_if_moved(tx: Tx, agent_id: str, spare: Status | None = None) -> None:
    """A running session is checked when its step ends. A queued one never begins to spend."""
    session = _open_session(tx, agent_id)
    if (
        session
        and session.status not in (Status.RUNNING, spare)
        and (reason := pins.what_moved(tx, session))
    ):
        move(tx, session, Move.GO_STALE, reason)


def _require_as_tested(
    tx: Tx, session: ImprovementSession, agent: Agent, waiting: list[Suggestion]
) -> None:
    fitting = all(each.fits for each in waiting)
    resulting = resulting_spec(agent.draft, (each.change for each in waiting)) if fitting else None
    if resulting != tested_spec(tx, session) or _has_reworded_skill(tx, session):
        raise conflict(
            "The draft would not be what was tested: it, or one of the changes, was edited or "
            "dismissed since. Decide on the suggestions one by one, or test again."
        )


def _has_reworded_skill(tx: Tx, session: ImprovementSession) -> bool:
    """The draft only names a skill, so it does not show this."""
    attempt = attempt_of(tx, session, session.selected_attempt)
    return any(
        isinstance(tested.change, SkillChange) and tested.change.texts != each.change.texts
        for each, tested in zip(selected_in(tx, attempt), attempt.tested, strict=True)
    )


def _decide(tx: Tx, session: ImprovementSession, how: Move, detail: str | None = None) -> None:
    session.decided_by = tx.caller.member_id
    move(tx, session, how, detail=detail)
    audit(tx, f"session.{session.status}", session.id)


def _waiting(tx: Tx, session: ImprovementSession) -> list[Suggestion]:
    if session.selected_attempt is None:
        return []
    changes = selected_in(tx, attempt_of(tx, session, session.selected_attempt))
    return [each for each in changes if each.state is SuggestionState.WAITING]


def _open_session(tx: Tx, agent_id: str) -> ImprovementSession | None:
    return tx.db.exec(
        select(ImprovementSession).where(ImprovementSession.agent_id == agent_id, IS_OPEN)
    ).first()
