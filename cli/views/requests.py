"""A request to a helper: its estimate, and what it found."""

from dataclasses import dataclass
from typing import Any

from cli.output import count, err, json_usd, out
from cli.views.suggestions import (
    Card,
    Quoted,
    cards_of,
    describe_card,
    describe_quotes,
    quoted_in,
    show_card,
    show_quotes,
)
from models.agents import Agent
from models.suggestions import Finding, HelperRequest
from rules.money import Price, dollars
from rules.review import Effect
from rules.verdict import smallest_gain
from services.access.policy import visible
from services.spending.caps import spent_on
from services.suggestions.estimate import Outlook
from services.suggestions.queries import findings_by_request, suggestions_by_request
from services.work.transaction import Tx

_COLOURS = {Effect.IMPROVES: "green", Effect.RISKS: "red", Effect.REMOVES: "yellow"}


@dataclass(frozen=True, slots=True)
class Report:
    request: HelperRequest
    cards: list[Card]
    findings: list[tuple[Finding, Quoted]]
    cost: int


def show_outlook(doing: str, outlook: Outlook) -> None:
    err.say((f"{doing} {outlook.agent.name}", "bold"))
    reads = f"{len(outlook.evidence):,} of {count(outlook.available, 'answer')}"
    err.say(f"  Reads  {reads} from the last 30 days, with the model {outlook.model.name}")
    if outlook.training:
        asks = count(outlook.training.asked, "training question")
        err.say(f"  Asks   {asks}, and reads the answers that fail")
    if check := outlook.check:
        points = round(100 * (smallest_gain(check.asked) or 0))
        proves = f", which can prove a gain of {points} points or more" if points else ""
        err.say(f"  Tests  on {count(check.asked, 'held-out question')}{proves}")
    say_price(outlook.price)


def say_price(price: Price) -> None:
    err.say(
        f"  Costs  about {dollars(price.likely)}, and at most ", (dollars(price.at_most), "bold")
    )


def report_of(tx: Tx, request: HelperRequest) -> Report:
    (agent,) = visible(tx, Agent, [request.agent_id]).values()
    cards = cards_of(tx, agent, suggestions_by_request(tx, [request.id])[request.id])
    findings = findings_by_request(tx, [request.id])[request.id]
    quoted = quoted_in(tx, [finding.id for finding in findings])
    return Report(
        request,
        cards,
        [(f, quoted[f.id]) for f in findings],
        spent_on(tx, [request.id])[request.id],
    )


def describe_report(report: Report) -> dict[str, Any]:
    names = (
        "summary",
        "answers_available",
        "answers_read",
        "answers_shortened",
        "proposed",
        "stored",
        "refused",
    )
    findings = [
        {
            "effect": each.effect,
            "statement": each.statement,
            "line": each.line,
            "quotes": describe_quotes(quoted),
        }
        for each, quoted in report.findings
    ]
    return {name: getattr(report.request, name) for name in names} | {
        "suggestions": [describe_card(card) for card in report.cards],
        "findings": findings,
        "cost_usd": json_usd(report.cost),
    }


def show_findings(report: Report) -> None:
    request = report.request
    shortened = f" ({request.answers_shortened} shortened)" if request.answers_shortened else ""
    read = f"{request.answers_read:,} of {count(request.answers_available, 'answer')}{shortened}"
    changes = count(request.stored, "suggestion")
    changes += f", and {len(request.refused):,} not added" if request.refused else ""
    out.say((f"\nRead {read}: {changes}.", "bold"))
    if not request.stored:
        out.say((request.summary, "dim"))
    for finding, quoted in report.findings:
        _show_finding(finding, quoted)
    for card in report.cards:
        show_card(card)
    if request.refused:
        out.say(("\nIdeas that were not added", "bold"))
    for refused in request.refused:
        out.say(f"  {refused.message}", (f"  “{refused.idea}”" if refused.idea else "", "dim"))


def show_review(report: Report) -> None:
    show_findings(report)
    out.say(f"\nCost: {dollars(report.cost)}")


def _show_finding(finding: Finding, quoted: Quoted) -> None:
    line = finding.line
    out.say(
        "\n",
        (f"{finding.effect.capitalize()}: ", f"bold {_COLOURS[finding.effect]}"),
        finding.statement,
    )
    out.say((f"  {line.part}, line {line.number}  {'+' if line.added else '-'} {line.text}", "dim"))
    show_quotes(quoted, finding.dropped_quotes)
