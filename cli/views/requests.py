"""A request to improve an agent: its estimate, and its result."""

from dataclasses import dataclass
from typing import Any

from cli.output import count, err, json_usd, out
from cli.views.comparisons import Compared, compared_in, describe_comparison, show_comparison
from cli.views.suggestions import Card, cards_of, describe_card, show_card
from models.agents import Agent
from models.suggestions import HelperRequest
from rules.comparison import Verdict
from rules.money import dollars
from rules.verdict import smallest_gain
from services.access.policy import visible
from services.spending.caps import spent_on
from services.suggestions.estimate import Outlook
from services.suggestions.queries import suggestions_by_request
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Report:
    agent: Agent
    request: HelperRequest
    cards: list[Card]
    compared: Compared | None
    cost: int


def show_outlook(outlook: Outlook) -> None:
    err.say((f"Improving {outlook.agent.name}", "bold"))
    reads = f"{len(outlook.evidence):,} of {count(outlook.available, 'answer')}"
    err.say(f"  Reads  {reads} from the last 30 days, with the model {outlook.model.name}")
    if outlook.training:
        asks = count(outlook.training.asked, "training question")
        err.say(f"  Asks   {asks}, and reads the answers that fail")
    if check := outlook.check:
        left_out = len(check.cases) - check.asked
        aside = f" ({left_out:,} more cannot count)" if left_out else ""
        gain = smallest_gain(check.asked)
        proves = (
            f", which can prove a gain of {gain * 100:.0f} points or more"
            if gain and gain > 0.005
            else ""
        )
        err.say(f"  Tests  on {count(check.asked, 'held-out question')}{aside}{proves}")
    price = outlook.price
    err.say(
        f"  Costs  about {dollars(price.likely)}, and at most ", (dollars(price.at_most), "bold")
    )


def report_of(tx: Tx, request: HelperRequest) -> Report:
    (agent,) = visible(tx, Agent, [request.agent_id]).values()
    cards = cards_of(tx, agent, suggestions_by_request(tx, [request.id])[request.id])
    compared = compared_in(tx, request.check_run_id) if request.check_run_id else None
    return Report(agent, request, cards, compared, spent_on(tx, [request.id])[request.id])


def describe_report(report: Report) -> dict[str, Any]:
    request = report.request
    counts = ("answers_available", "answers_read", "answers_shortened", "proposed", "stored")
    return {
        "id": request.id,
        "summary": request.summary,
        "reason": request.reason,
        **{name: getattr(request, name) for name in counts},
        "suggestions": [describe_card(card) for card in report.cards],
        "refused": request.refused,
        "comparison": describe_comparison(report.compared) if report.compared else None,
        "cost_usd": json_usd(report.cost),
    }


def show_report(report: Report) -> None:
    request = report.request
    shortened = f" ({request.answers_shortened} shortened)" if request.answers_shortened else ""
    read = f"{request.answers_read:,} of {count(request.answers_available, 'answer')}{shortened}"
    changes = f"{count(request.proposed, 'change')} proposed, {request.stored} stored"
    out.say((f"\nRead {read}: {changes}.", "bold"))
    if not report.cards:
        out.say(request.summary)
    for card in report.cards:
        show_card(card)
    _show_refused(request)
    if report.compared:
        show_comparison(report.compared)
    if request.reason:
        out.say((f"\n{request.reason}", "yellow"))
    out.say(f"\nCost: {dollars(report.cost)}")
    if report.cards:
        _show_next_steps(report)


def _show_refused(request: HelperRequest) -> None:
    if request.refused:
        out.say(("\nIdeas that were not added", "bold"))
    for refused in request.refused:
        out.say(f"  {refused.message}", (f"  “{refused.idea}”" if refused.idea else "", "dim"))


def _show_next_steps(report: Report) -> None:
    better = report.compared and report.compared.comparison.verdict is Verdict.BETTER
    out.say("\nNothing was accepted. To take these changes" + ("" if better else " anyway") + ":")
    commands = [f"suggestion accept {card.suggestion.id}" for card in report.cards]
    for command in (*commands, f"agent publish {report.agent.name}", "pull"):
        out.say((f"  redraft {command}", "bold"))
