"""Suggestions with their diffs and quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cli.output import count, out
from cli.views.diffs import show_diff
from models.agents import Agent
from models.runs import Run
from models.suggestions import Quote, Suggestion, SuggestionState
from rules.diff import DiffLine
from rules.redaction import redact
from services.runs.queries import runs_by_id
from services.suggestions.decisions import diff_of
from services.suggestions.queries import quotes_by_suggestion
from services.work.transaction import Tx

LONGEST_QUESTION = 100


@dataclass(frozen=True, slots=True)
class Card:
    suggestion: Suggestion
    diff: list[DiffLine]
    quotes: list[tuple[Quote, Run]]


def cards_of(tx: Tx, agent: Agent, suggestions: Sequence[Suggestion]) -> list[Card]:
    quotes = quotes_by_suggestion(tx, [each.id for each in suggestions])
    runs = runs_by_id(tx, [quote.run_id for found in quotes.values() for quote in found])
    return [
        Card(
            each,
            diff_of(each, agent.draft.instructions, context=1),
            [(q, runs[q.run_id]) for q in quotes[each.id]],
        )
        for each in suggestions
    ]


def describe_card(card: Card) -> dict[str, Any]:
    names: tuple[str, ...] = ("id", "state", "passage", "replacement", "own_wording", "rationale")
    names += ("expected_effect", "unsupported", "dropped_quotes", "fits_draft")
    quotes = [
        {
            "text": q.words,
            "label": q.label,
            "run": run.id,
            "external_id": run.external_id,
            "question": redact(run.input),
        }
        for q, run in card.quotes
    ]
    return {name: getattr(card.suggestion, name) for name in names} | {"quotes": quotes}


def show_card(card: Card) -> None:
    suggestion = card.suggestion
    stale = suggestion.state is SuggestionState.WAITING and not suggestion.fits_draft
    out.say(
        "\n",
        (suggestion.id, "bold cyan"),
        f"  {suggestion.state}",
        ("  no longer fits the draft" * stale, "yellow"),
    )
    show_diff(card.diff)
    out.say(("  Why: ", "bold"), suggestion.rationale)
    if suggestion.expected_effect:
        out.say(("  Expected: ", "bold"), suggestion.expected_effect)
    for quote, run in card.quotes:
        out.say(("  ✓ ", "green"), f"{quote.label} ", (f"({_question(run)})", "dim"))
        out.say((f"      “{' '.join(quote.words.split())}”", "italic"))
    if suggestion.dropped_quotes:
        out.say((f"  {count(suggestion.dropped_quotes, 'quote')} dropped as unverified", "dim"))
    if suggestion.unsupported:
        out.say(
            ("  Check these, which no evidence holds: ", "yellow"),
            ", ".join(suggestion.unsupported),
        )


def _question(run: Run) -> str:
    question = " ".join(redact(run.input).split())
    return question if len(question) <= LONGEST_QUESTION else question[: LONGEST_QUESTION - 1] + "…"


def describe_panel(cards: Sequence[Card]) -> dict[str, Any]:
    waiting, decided = _shelves(cards)
    described = [describe_card(card) for card in cards]
    return {"suggestions": described, "waiting": len(waiting), "decided": len(decided)}


def show_panel(cards: Sequence[Card]) -> None:
    for title, shelf in zip(("To review", "\nDecided"), _shelves(cards), strict=True):
        out.say((f"{title} ({len(shelf)})", "bold"))
        for card in shelf:
            show_card(card)


def show_decision(card: Card, agent: Agent) -> None:
    suggestion = card.suggestion
    out.say((suggestion.id, "bold cyan"), f" is {suggestion.state}.")
    if suggestion.state in (SuggestionState.ACCEPTED, SuggestionState.EDITED):
        show_diff(card.diff)
        out.say(
            "This changed the draft. To publish it: ",
            (f"redraft agent publish {agent.name}", "bold"),
        )


def _shelves(cards: Sequence[Card]) -> tuple[list[Card], list[Card]]:
    waiting = [card for card in cards if card.suggestion.state is SuggestionState.WAITING]
    return waiting, [card for card in cards if card.suggestion.state is not SuggestionState.WAITING]
