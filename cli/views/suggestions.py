"""Suggestions with their diffs and quotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from cli.output import Terminal, count, out
from cli.views.diffs import show_diff
from models.agents import Agent
from models.runs import Run
from models.suggestions import Quote, Suggestion, SuggestionState
from rules.diff import DiffLine
from rules.redaction import redact
from services.runs.queries import runs_by_id
from services.suggestions.queries import diff_in
from services.suggestions.quotes import quotes_of
from services.work.transaction import Tx

LONGEST_QUESTION = 100
_DECIDED = (SuggestionState.ACCEPTED, SuggestionState.EDITED, SuggestionState.DISMISSED)


@dataclass(frozen=True, slots=True)
class Card:
    suggestion: Suggestion
    diff: list[DiffLine]
    quotes: list[tuple[Quote, Run]]


Quoted = list[tuple[Quote, Run]]


def quoted_in(tx: Tx, derived_ids: list[str]) -> dict[str, Quoted]:
    quotes = quotes_of(tx, derived_ids)
    runs = runs_by_id(tx, [quote.run_id for found in quotes.values() for quote in found])
    return {key: [(quote, runs[quote.run_id]) for quote in found] for key, found in quotes.items()}


def cards_of(tx: Tx, agent: Agent, suggestions: Sequence[Suggestion]) -> list[Card]:
    quoted = quoted_in(tx, [each.id for each in suggestions])
    return [
        Card(each, diff_in(agent.draft, each, context=1), quoted[each.id]) for each in suggestions
    ]


def describe_card(card: Card) -> dict[str, Any]:
    suggestion, change = card.suggestion, card.suggestion.change
    names = (
        "id",
        "state",
        "kind",
        "rationale",
        "expected_effect",
        "unsupported",
        "dropped_quotes",
        "fits_draft",
    )
    passage, replacement = change.texts
    return {name: getattr(suggestion, name) for name in names} | {
        "title": change.title,
        "passage": passage,
        "replacement": replacement,
        "widens_access": change.widens,
        "quotes": describe_quotes(card.quotes),
    }


def describe_quotes(quoted: Quoted) -> list[dict[str, Any]]:
    return [
        {
            "text": quote.words,
            "label": quote.label,
            "run": run.id,
            "external_id": run.external_id,
            "question": redact(run.input),
        }
        for quote, run in quoted
    ]


def show_card(card: Card, to: Terminal = out) -> None:
    suggestion = card.suggestion
    stale = suggestion.state is SuggestionState.WAITING and not suggestion.fits_draft
    to.say(
        "\n",
        (suggestion.change.title, "bold"),
        "  ",
        (suggestion.id, "cyan"),
        (f"  {suggestion.state}", "dim"),
        ("  no longer fits the draft" * stale, "yellow"),
    )
    show_diff(card.diff, to)
    if widens := suggestion.change.widens:
        to.say(("  Widens access: ", "bold yellow"), ", ".join(widens))
    to.say(("  Why: ", "bold"), suggestion.rationale)
    if suggestion.expected_effect:
        to.say(("  Expected: ", "bold"), suggestion.expected_effect)
    show_quotes(card.quotes, suggestion.dropped_quotes, to)
    if suggestion.unsupported:
        to.say(
            ("  Check these, which no evidence holds: ", "yellow"),
            ", ".join(suggestion.unsupported),
        )


def show_quotes(quoted: Quoted, dropped: int, to: Terminal = out) -> None:
    for label, quotes in groupby(quoted, lambda each: each[0].label):
        found = list(quotes)
        to.say(("  ✓ ", "green"), f"{label} ", (f"({_question(found[0][1])})", "dim"))
        for quote, _ in found:
            to.say((f"      “{' '.join(quote.words.split())}”", "italic"))
    if dropped:
        to.say((f"  {count(dropped, 'quote')} dropped as unverified", "dim"))


def _question(run: Run) -> str:
    question = " ".join(redact(run.input).split())
    return question if len(question) <= LONGEST_QUESTION else question[: LONGEST_QUESTION - 1] + "…"


def describe_panel(cards: Sequence[Card]) -> dict[str, Any]:
    waiting, decided, _ = _shelves(cards)
    described = [describe_card(card) for card in cards]
    return {"suggestions": described, "waiting": len(waiting), "decided": len(decided)}


def show_panel(cards: Sequence[Card], left_out: int, agent: Agent) -> None:
    waiting, decided, others = _shelves(cards)
    _show_shelf("To review", waiting)
    _show_shelf("\nDecided", decided)
    if others:
        _show_shelf("\nProposed in a session, replaced or closed", others)
    if left_out:
        out.say(f"\n{left_out:,} more: ", (f"redraft suggestion list {agent.name} --all", "bold"))


def _show_shelf(title: str, cards: Sequence[Card]) -> None:
    out.say((f"{title} ({len(cards)})", "bold"))
    for card in cards:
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


def _shelves(cards: Sequence[Card]) -> tuple[list[Card], list[Card], list[Card]]:
    """Those that wait, those that a person decided, and the rest."""
    waiting = [card for card in cards if card.suggestion.state is SuggestionState.WAITING]
    decided = [card for card in cards if card.suggestion.state in _DECIDED]
    shelved = (SuggestionState.WAITING, *_DECIDED)
    return waiting, decided, [card for card in cards if card.suggestion.state not in shelved]
