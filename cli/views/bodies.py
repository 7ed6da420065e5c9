"""A proposed body for a skill or a context file, and what applying it affects."""

from dataclasses import dataclass
from typing import Any

from cli.output import count, json_usd, out
from cli.views.comparisons import Compared, describe_comparison, show_comparison
from cli.views.diffs import show_diff
from cli.views.suggestions import Quoted, describe_quotes, quoted_in, show_quotes
from models.body_proposals import BodyProposal, BodyRequest
from models.knowledge import Body
from rules.diff import line_diff
from rules.errors import not_found
from rules.money import dollars
from services.agents.bindings import binding_of, bound_agents
from services.spending.caps import spent_on
from services.suggestions.bodies.queries import latest_request, waiting_by_resource
from services.suites.effects import affected_by
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class BodyReport:
    request: BodyRequest
    proposal: BodyProposal | None
    quotes: Quoted
    affects: dict[str, list[str]]
    cost: int
    compared: Compared | None = None


def body_report(tx: Tx, resource: Body) -> BodyReport:
    request = latest_request(tx, resource.id)
    if request is None:
        raise not_found("The request")
    proposal = (
        waiting_by_resource(tx, [resource.id]).get(resource.id) if request.proposal_id else None
    )
    quotes = quoted_in(tx, [proposal.id])[proposal.id] if proposal else []
    return BodyReport(
        request, proposal, quotes, affects_of(tx, resource), spent_on(tx, [request.id])[request.id]
    )


def affects_of(tx: Tx, resource: Body) -> dict[str, list[str]]:
    agents = {
        each.id: each.name
        for each in bound_agents(tx, [binding_of(resource)])[binding_of(resource)]
    }
    affected = affected_by(tx, resource.id)
    return {
        "agents": list(agents.values()),
        "environments": [
            f"{agents.get(each.agent_id)}@{each.name}" for each in affected.environments
        ],
        "queued_suites": [each.name for each in affected.queued],
        "guards_at_the_next_promotion": [each.name for each in affected.later_guards],
    }


def describe_proposal(proposal: BodyProposal) -> dict[str, Any]:
    names = (
        "id",
        "state",
        "revision",
        "body",
        "rationale",
        "expected_effect",
        "unsupported",
        "dropped_quotes",
    )
    return {name: getattr(proposal, name) for name in names}


def describe_body_report(report: BodyReport) -> dict[str, Any]:
    proposal = report.proposal and describe_proposal(report.proposal) | {
        "quotes": describe_quotes(report.quotes)
    }
    return {
        "proposal": proposal,
        "affects": report.affects,
        "refused": report.request.refused,
        "comparison": describe_comparison(report.compared) if report.compared else None,
        "cost_usd": json_usd(report.cost),
    }


def show_body_report(report: BodyReport) -> None:
    request, proposal = report.request, report.proposal
    out.say((f"\nRead {count(request.answers_read, 'answer')}. ", "bold"), request.summary)
    if proposal:
        show_diff(line_diff(proposal.base_body, proposal.body, context=1))
        out.say(("  Why: ", "bold"), proposal.rationale)
        show_quotes(report.quotes, proposal.dropped_quotes)
    for refused in request.refused:
        out.say(("Left out: ", "yellow"), refused.message)
    if report.compared:
        show_comparison(report.compared)
    out.say(f"\nCost: {dollars(report.cost)}")
    if proposal:
        out.say("\nApplying takes effect at once.")
        for what, names in report.affects.items():
            out.say(f"  {what.replace('_', ' ').capitalize()}: {', '.join(names) or 'none'}")
        out.say((f"  redraft proposal apply {proposal.id} --revision {proposal.revision}", "bold"))
