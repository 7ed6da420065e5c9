"""Accept, edit, dismiss and undo. None of them calls a model, and each changes the draft alone."""

from enum import StrEnum

from models.agents import Agent
from models.columns import now
from models.suggestions import Suggestion, SuggestionState
from rules.anchoring import fit_wording, rewrite
from rules.diff import DiffLine, line_diff
from rules.errors import ErrorCode, Refusal, conflict, invalid, not_found
from rules.values import storable
from services.access.audit import audit
from services.access.policy import require
from services.agents.drafts import changed, write_draft
from services.suggestions.panel import anchors_of, move_anchors, open_suggestions
from services.suggestions.queries import DECIDE, suggestions_by_id
from services.work.transaction import Tx

_IN_DRAFT = (SuggestionState.ACCEPTED, SuggestionState.EDITED)


class Decision(StrEnum):
    ACCEPT = "accept"
    DISMISS = "dismiss"
    UNDO = "undo"


def accept(tx: Tx, suggestion_id: str) -> Suggestion:
    agent, suggestion = _decidable(tx, suggestion_id, Decision.ACCEPT)
    text = fit_wording(agent.draft.instructions, suggestion.anchor, suggestion.replacement)
    _write(tx, agent, suggestion, text)
    return _record(tx, suggestion, SuggestionState.ACCEPTED, "accepted")


def edit(tx: Tx, suggestion_id: str, wording: str) -> Suggestion:
    """Accept the person's own wording for the passage."""
    agent, suggestion = _decidable(tx, suggestion_id, Decision.ACCEPT)
    text = fit_wording(agent.draft.instructions, suggestion.anchor, storable(wording))
    if text == suggestion.passage:
        raise invalid("This wording changes nothing. Dismiss the suggestion instead.", "text")
    _write(tx, agent, suggestion, text)
    suggestion.own_wording = text
    return _record(tx, suggestion, SuggestionState.EDITED, "edited")


def dismiss(tx: Tx, suggestion_id: str) -> Suggestion:
    _, suggestion = _decidable(tx, suggestion_id, Decision.DISMISS)
    return _record(tx, suggestion, SuggestionState.DISMISSED, "dismissed")


def undo(tx: Tx, suggestion_id: str) -> Suggestion:
    agent, suggestion = _decidable(tx, suggestion_id, Decision.UNDO)
    if suggestion.state in _IN_DRAFT:
        _write(tx, agent, suggestion, suggestion.passage)
    suggestion.own_wording = None
    return _record(tx, suggestion, SuggestionState.WAITING, "undone")


def obstacle(suggestion: Suggestion, decision: Decision) -> Refusal | None:
    """Why a decision would be refused, rights aside."""
    waiting = suggestion.state is SuggestionState.WAITING
    if suggestion.state is SuggestionState.REPLACED:
        return conflict("A newer request replaced this suggestion.")
    if suggestion.archived:
        return conflict("The draft was published since, so this suggestion is final.")
    if waiting == (decision is Decision.UNDO):
        return conflict(
            "There is nothing to undo."
            if waiting
            else f"This suggestion is already {suggestion.state}."
        )
    if suggestion.anchor.fits or decision is Decision.DISMISS:
        return None
    if suggestion.state in _IN_DRAFT:
        return Refusal(
            ErrorCode.NO_LONGER_FITS,
            "The accepted text was edited since, and undoing would lose that.",
        )
    return Refusal(
        ErrorCode.NO_LONGER_FITS,
        "Its passage is no longer in the draft, so it can only be dismissed.",
    )


def diff_of(suggestion: Suggestion, instructions: str, context: int = 3) -> list[DiffLine]:
    """The change within the draft or, where it has no place there any more, by itself."""
    new = suggestion.replacement if suggestion.own_wording is None else suggestion.own_wording
    anchor = suggestion.anchor
    if not suggestion.fits_draft:
        return line_diff(suggestion.passage, new)
    head, tail = instructions[: anchor.start], instructions[anchor.end :]
    return line_diff(head + suggestion.passage + tail, head + new + tail, context)


def _decidable(tx: Tx, suggestion_id: str, decision: Decision) -> tuple[Agent, Suggestion]:
    suggestion = suggestions_by_id(tx, [suggestion_id]).get(suggestion_id)
    if suggestion is None:
        raise not_found("The suggestion")
    agent = require(tx, Agent, suggestion.agent_id, *DECIDE)
    if refusal := obstacle(suggestion, decision):
        raise refusal
    return agent, suggestion


def _write(tx: Tx, agent: Agent, suggestion: Suggestion, text: str) -> None:
    suggestions = open_suggestions(tx, agent)
    instructions, anchors = rewrite(
        agent.draft.instructions, anchors_of(suggestions), suggestion.id, text
    )
    move_anchors(suggestions, anchors)
    write_draft(tx, agent, changed(agent.draft, {"instructions": instructions}), by_suggestion=True)


def _record(tx: Tx, suggestion: Suggestion, state: SuggestionState, verb: str) -> Suggestion:
    decided = state is not SuggestionState.WAITING
    suggestion.state = state
    suggestion.decided_by = tx.caller.member_id if decided else None
    suggestion.decided_at = now() if decided else None
    audit(tx, f"suggestion.{verb}", suggestion.id)
    tx.emit(suggestion.agent_id, f"suggestion.{verb}", suggestion.id)
    return suggestion
