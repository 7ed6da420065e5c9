"""At the halt after Changes: which changes to test, and in what wording. Neither costs anything."""

from collections.abc import Sequence

from models.sessions import Attempt, ImprovementSession
from rules.changes.applying import require_harmless
from rules.changes.kinds import StoredChange
from rules.errors import conflict, invalid, not_found
from rules.sessions.transitions import State, Status, Step
from services.sessions.moves import touch
from services.sessions.queries import attempt_of, changes_in, steered
from services.suggestions.checks import require_applicable
from services.work.transaction import Tx


def select_changes(tx: Tx, session_id: str, suggestion_ids: Sequence[str]) -> ImprovementSession:
    session, attempt = _at_changes(tx, session_id)
    chosen = [each for each in changes_in(tx, attempt) if each.id in suggestion_ids]
    if len(chosen) < len(set(suggestion_ids)):
        raise not_found("A change")
    if not chosen or any(each.change.is_idea for each in chosen):
        raise invalid("Select at least one change. An idea for a skill is not one.", "changes")
    require_applicable(chosen)
    attempt.selected = [each.id for each in chosen]
    touch(tx, session, "selected")
    return session


def reword_change(
    tx: Tx, session_id: str, suggestion_id: str, wording: str | None
) -> ImprovementSession:
    """None goes back to the proposed wording."""
    session, attempt = _at_changes(tx, session_id)
    suggestion = next((each for each in changes_in(tx, attempt) if each.id == suggestion_id), None)
    if suggestion is None:
        raise not_found("The change")
    if wording is not None:
        change = suggestion.change.reworded(session.base, wording)
        require_harmless(session.base, change)
        suggestion.stored = StoredChange(change=change.keeping_own())
    elif suggestion.change.is_reworded:
        suggestion.stored = StoredChange(change=suggestion.change.but(own=None, kept=None))
    touch(tx, session, "reworded")
    return session


def _at_changes(tx: Tx, session_id: str) -> tuple[ImprovementSession, Attempt]:
    session, _ = steered(tx, session_id)
    if session.state != State(Status.WAITING, Step.CHANGES):
        raise conflict("Changes can be selected and reworded only while they wait to be tested.")
    return session, attempt_of(tx, session)
