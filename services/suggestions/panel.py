"""Keeps an agent's open suggestions in step with its draft and its versions."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import col, select, update

from models.agents import Agent
from models.suggestions import HelperRequest, Suggestion, SuggestionState
from rules.changes import applying
from rules.changes.applying import Changes
from rules.changes.kinds import StoredChange
from rules.spec import Spec
from services.agents.drafts import DraftChanged
from services.agents.versions import Published
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class PanelChanged:
    """Suggestions were decided, or left the panel."""

    agent: Agent


def open_suggestions(tx: Tx, agent: Agent) -> list[Suggestion]:
    query = select(Suggestion).where(
        Suggestion.agent_id == agent.id, col(Suggestion.archived).is_(False)
    )
    return list(tx.db.exec(query.order_by(col(Suggestion.id))))


def waiting_suggestions(tx: Tx, agent: Agent) -> list[Suggestion]:
    return [each for each in open_suggestions(tx, agent) if each.state is SuggestionState.WAITING]


def waiting_changes(tx: Tx, agent: Agent) -> list[Suggestion]:
    """Those that a check measures. An idea for a skill is not yet a change."""
    return [each for each in waiting_suggestions(tx, agent) if not each.change.is_idea]


def changes_of(suggestions: Sequence[Suggestion]) -> Changes:
    return {suggestion.id: suggestion.change for suggestion in suggestions}


def store_changes(suggestions: Sequence[Suggestion], changes: Changes, draft: Spec) -> None:
    for suggestion in suggestions:
        suggestion.stored = StoredChange(change=changes[suggestion.id])
        suggestion.fits = applying.fits(draft, suggestion.change)


def follow_draft(suggestions: Sequence[Suggestion], old: Spec, new: Spec) -> None:
    store_changes(suggestions, applying.follow(old, new, changes_of(suggestions)), new)


def follow_hand_edit(tx: Tx, change: DraftChanged) -> None:
    if not change.by_suggestion:
        follow_draft(open_suggestions(tx, change.agent), change.before, change.agent.draft)


def close_on_publishing(tx: Tx, published: Published) -> None:
    agent = published.agent
    archive(tx, open_suggestions(tx, agent), SuggestionState.CLOSED)
    ended = (col(HelperRequest.agent_id) == agent.id, col(HelperRequest.finished_at).is_not(None))
    tx.db.exec(
        update(HelperRequest)
        .where(*ended, col(HelperRequest.archived).is_(False))
        .values(archived=True)
    )


def replace_waiting(tx: Tx, agent: Agent, newcomers: Sequence[Suggestion]) -> None:
    """Let these wait in place of those that did."""
    earlier = [each for each in waiting_suggestions(tx, agent) if each not in newcomers]
    archive(tx, earlier, SuggestionState.REPLACED)
    admit(tx, newcomers)
    tx.announce(PanelChanged(agent))


def admit(tx: Tx, suggestions: Sequence[Suggestion]) -> None:
    for suggestion in suggestions:
        suggestion.state, suggestion.archived = SuggestionState.WAITING, False
        tx.emit(suggestion.agent_id, "suggestion.created", suggestion.id)


def archive(tx: Tx, suggestions: Sequence[Suggestion], waiting_become: SuggestionState) -> None:
    for suggestion in suggestions:
        suggestion.archived = True
        if suggestion.state is SuggestionState.WAITING:
            suggestion.state = waiting_become
        tx.emit(suggestion.agent_id, f"suggestions.{waiting_become}")
