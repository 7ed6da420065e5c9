"""Keeps an agent's open suggestions in step with its draft and its versions."""

from collections.abc import Mapping, Sequence

from sqlmodel import col, select

from models.agents import Agent
from models.suggestions import Suggestion, SuggestionState
from rules.anchoring import Anchor, follow
from services.agents.drafts import DraftChanged
from services.agents.versions import Published
from services.work.transaction import Tx


def open_suggestions(tx: Tx, agent: Agent) -> list[Suggestion]:
    query = select(Suggestion).where(
        Suggestion.agent_id == agent.id, col(Suggestion.archived).is_(False)
    )
    return list(tx.db.exec(query.order_by(col(Suggestion.id))))


def waiting_suggestions(tx: Tx, agent: Agent) -> list[Suggestion]:
    return [each for each in open_suggestions(tx, agent) if each.state is SuggestionState.WAITING]


def anchors_of(suggestions: Sequence[Suggestion]) -> dict[str, Anchor]:
    return {suggestion.id: suggestion.anchor for suggestion in suggestions}


def move_anchors(suggestions: Sequence[Suggestion], anchors: Mapping[str, Anchor]) -> None:
    for suggestion in suggestions:
        suggestion.anchor = anchors[suggestion.id]


def follow_hand_edit(tx: Tx, change: DraftChanged) -> None:
    before, after = change.before.instructions, change.agent.draft.instructions
    if before != after and not change.by_suggestion:
        suggestions = open_suggestions(tx, change.agent)
        if suggestions:
            move_anchors(suggestions, follow(before, after, anchors_of(suggestions)))


def close_on_publishing(tx: Tx, published: Published) -> None:
    archive(tx, open_suggestions(tx, published.agent), SuggestionState.CLOSED)


def archive(tx: Tx, suggestions: Sequence[Suggestion], waiting_become: SuggestionState) -> None:
    for suggestion in suggestions:
        suggestion.archived = True
        if suggestion.state is SuggestionState.WAITING:
            suggestion.state = waiting_become
        tx.emit(suggestion.agent_id, f"suggestions.{waiting_become}")
