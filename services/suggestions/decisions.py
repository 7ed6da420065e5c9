"""Accept, edit, dismiss and undo. None of them calls a model, and each changes the draft alone."""

from models.agents import Agent
from models.columns import now
from models.suggestions import Suggestion, SuggestionState
from rules.changes.applying import require_harmless, toggle
from rules.changes.kinds import Change, SkillChange
from rules.changes.kinds.skill import new_skill
from rules.errors import not_found
from services.access.audit import audit
from services.access.policy import require
from services.agents.drafts import write_draft
from services.suggestions.draft_test import void_checks_of
from services.suggestions.new_skills import with_real_skill
from services.suggestions.obstacles import Decision, require_possible
from services.suggestions.panel import PanelChanged, changes_of, open_suggestions, store_changes
from services.suggestions.queries import DECIDE, suggestions_by_id
from services.work.transaction import Tx


def accept(tx: Tx, suggestion_id: str) -> Suggestion:
    """In the wording that it has now, which a person may have given it in a session."""
    agent, suggestion = _decidable(tx, suggestion_id, Decision.ACCEPT)
    return _take(tx, agent, suggestion, suggestion.change)


def edit(tx: Tx, suggestion_id: str, wording: str) -> Suggestion:
    """Accept the person's own wording for the passage or the value."""
    agent, suggestion = _decidable(tx, suggestion_id, Decision.EDIT)
    change = suggestion.change.reworded(agent.draft, wording)
    require_harmless(agent.draft, change)
    return _take(tx, agent, suggestion, change)


def create_skill(tx: Tx, suggestion_id: str, name: str, description: str, body: str) -> Suggestion:
    """Accept a skill, or an idea for one, as the person words it. A repeat changes nothing."""
    suggestion = _find(tx, suggestion_id)
    if suggestion.skill_id and suggestion.change.applied:
        require(tx, Agent, suggestion.agent_id, *DECIDE)
        return suggestion
    agent, change = require_possible(tx, suggestion, Decision.CREATE_SKILL), suggestion.change
    assert isinstance(change, SkillChange)
    own = new_skill(name, description, body)
    return _take(tx, agent, suggestion, change.but(own=None if own == change.skill else own))


def dismiss(tx: Tx, suggestion_id: str) -> Suggestion:
    agent, suggestion = _decidable(tx, suggestion_id, Decision.DISMISS)
    return _record(tx, agent, suggestion, SuggestionState.DISMISSED, "dismissed")


def undo(tx: Tx, suggestion_id: str) -> Suggestion:
    agent, suggestion = _decidable(tx, suggestion_id, Decision.UNDO)
    if suggestion.change.applied:
        _toggle(tx, agent, suggestion, suggestion.change)
    return _record(tx, agent, suggestion, SuggestionState.WAITING, "undone")


def _find(tx: Tx, suggestion_id: str) -> Suggestion:
    if suggestion := suggestions_by_id(tx, [suggestion_id]).get(suggestion_id):
        return suggestion
    raise not_found("The suggestion")


def _decidable(tx: Tx, suggestion_id: str, decision: Decision) -> tuple[Agent, Suggestion]:
    suggestion = _find(tx, suggestion_id)
    return require_possible(tx, suggestion, decision), suggestion


def _take(tx: Tx, agent: Agent, suggestion: Suggestion, change: Change) -> Suggestion:
    state = SuggestionState.EDITED if change.is_reworded else SuggestionState.ACCEPTED
    if isinstance(change, SkillChange):
        if change.texts != suggestion.change.texts:
            void_checks_of(tx, suggestion)
        change = with_real_skill(tx, suggestion, change)
    _toggle(tx, agent, suggestion, change)
    return _record(tx, agent, suggestion, state, state)


def _toggle(tx: Tx, agent: Agent, suggestion: Suggestion, change: Change) -> None:
    suggestions = open_suggestions(tx, agent)
    draft, changes = toggle(
        agent.draft, {**changes_of(suggestions), suggestion.id: change}, suggestion.id
    )
    store_changes(suggestions, changes, draft)
    write_draft(tx, agent, draft, by_suggestion=True)


def _record(
    tx: Tx, agent: Agent, suggestion: Suggestion, state: SuggestionState, verb: str
) -> Suggestion:
    decided = state is not SuggestionState.WAITING
    suggestion.state = state
    suggestion.decided_by = tx.caller.member_id if decided else None
    suggestion.decided_at = now() if decided else None
    audit(tx, f"suggestion.{verb}", suggestion.id)
    tx.emit(agent.id, f"suggestion.{verb}", suggestion.id)
    tx.announce(PanelChanged(agent))
    return suggestion
