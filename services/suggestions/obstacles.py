"""Why a decision would be refused. The API shows this beforehand, and deciding enforces it."""

from enum import StrEnum

from models.agents import Agent
from models.suggestions import Suggestion, SuggestionState
from rules.changes.applying import require_harmless
from rules.changes.kinds import Change, SettingChange, SkillChange, TextChange
from rules.changes.kinds.base import NO_LONGER_FITS
from rules.errors import ErrorCode, Refusal, conflict, forbidden
from rules.permissions import Permission
from services.access.policy import require
from services.agents.drafts import check_bindings
from services.suggestions.model_change import require_proof
from services.suggestions.queries import DECIDE, suggestions_by_id
from services.work.transaction import Tx


class Decision(StrEnum):
    ACCEPT = "accept"
    EDIT = "edit"
    CREATE_SKILL = "create_skill"
    DISMISS = "dismiss"
    UNDO = "undo"


def require_possible(tx: Tx, suggestion: Suggestion, decision: Decision) -> Agent:
    agent = require(tx, Agent, suggestion.agent_id, *DECIDE)
    _require_state(suggestion, decision)
    if decision in (Decision.ACCEPT, Decision.EDIT, Decision.CREATE_SKILL):
        _require_acceptable(tx, agent, suggestion, decision)
    elif decision is Decision.UNDO and suggestion.change.applied:
        _require_undoable(tx, agent, suggestion)
    return agent


def obstacles(
    tx: Tx, asked: list[tuple[str, Decision]]
) -> dict[tuple[str, Decision], list[Refusal]]:
    """Each in a list, since a loader would raise a bare exception."""
    suggestions = suggestions_by_id(tx, [suggestion_id for suggestion_id, _ in asked])
    found = {}
    for suggestion_id, decision in asked:
        try:
            require_possible(tx, suggestions[suggestion_id], decision)
        except Refusal as refusal:
            found[suggestion_id, decision] = [refusal]
    return found


def _require_state(suggestion: Suggestion, decision: Decision) -> None:
    waiting = suggestion.state is SuggestionState.WAITING
    if suggestion.state is SuggestionState.PROPOSED:
        raise conflict("This change is part of a session, and waits only once it is chosen there.")
    if suggestion.state is SuggestionState.REPLACED:
        raise conflict("A newer request replaced this suggestion.")
    if suggestion.archived:
        raise conflict("The draft was published since, so this suggestion is final.")
    if waiting == (decision is Decision.UNDO):
        raise conflict(
            "There is nothing to undo."
            if waiting
            else f"This suggestion is already {suggestion.state}."
        )


def _require_acceptable(tx: Tx, agent: Agent, suggestion: Suggestion, decision: Decision) -> None:
    change = suggestion.change
    if not suggestion.fits:
        raise Refusal(ErrorCode.NO_LONGER_FITS, f"{NO_LONGER_FITS} It can only be dismissed.")
    if isinstance(change, SkillChange):
        if not tx.caller.holds(Permission.CREATE):
            raise forbidden("Accepting creates a skill, which needs the right to create resources.")
        if change.is_idea and decision is not Decision.CREATE_SKILL:
            raise conflict("Too few answers show this procedure. Read it, and create the skill.")
    elif decision is Decision.CREATE_SKILL:
        raise conflict("This suggestion is not for a skill.")
    else:
        _require_bindable(tx, agent, change)
    if decision is Decision.ACCEPT:
        require_harmless(agent.draft, change)
    if isinstance(change, SettingChange) and change.setting == "model":
        require_proof(tx, agent)


def _require_undoable(tx: Tx, agent: Agent, suggestion: Suggestion) -> None:
    if not suggestion.fits:
        message = "What was accepted has been edited since, and undoing would lose that."
        raise Refusal(ErrorCode.NO_LONGER_FITS, message)
    _require_bindable(tx, agent, suggestion.change)


def _require_bindable(tx: Tx, agent: Agent, change: Change) -> None:
    """Refuse what the caller could not write into the draft by hand."""
    if not isinstance(change, TextChange):
        check_bindings(tx, agent, change.toggled(agent.draft))
