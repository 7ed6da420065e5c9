"""Improves a skill or a context file from the terminal, and checks that on an agent."""

from dataclasses import replace

from cli import session
from cli.checking import run_check
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, count, err
from cli.views.bodies import BodyReport, body_report
from cli.views.requests import say_price
from cli.working import Step, work_off
from models.agents import Agent
from models.datasets import Dataset
from models.knowledge import Body
from rules.errors import Refusal, conflict, invalid
from rules.progress import WorkStatus
from services.access.policy import named
from services.agents.bindings import binding_of, bound_agents
from services.spending.caps import require_fit, spent_on
from services.suggestions.bodies import deciding, requests
from services.work.transaction import Tx


def improve_body(
    table: type[Body], name: str, model: str | None, budget: int, yes: bool
) -> BodyReport:
    with session.reading() as tx:
        resource = named(tx, table, name)
        model = model or _usual_model(tx, resource)
        outlook = requests.estimate_body(tx, resource.id, model, budget)
        downloads = announce_downloads(tx, [model])
    err.say((f"Improving {name}", "bold"))
    reads = f"{len(outlook.evidence):,} of {count(outlook.available, 'answer')}"
    err.say(f"  Reads  {reads}, with the model {model}")
    say_price(outlook.price)
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        key = requests.start_body_request(tx, resource.id, model, outlook.price.at_most, budget).id
    work_off(lambda tx: Step("Writing a new body", 0, 0, spent_on(tx, [key])[key]))
    with session.reading() as tx:
        report = body_report(tx, resource)
    if report.request.status is not WorkStatus.COMPLETED:
        raise conflict(f"{report.request.reason} Run it again to go on.")
    return report


def check_body(
    report: BodyReport, agent: str, dataset: str | None, budget: int, yes: bool
) -> BodyReport:
    """A check that cannot run is noted, since the proposal is worth showing without one."""
    if report.proposal is None:
        return report
    key = report.proposal.id
    try:
        with session.reading() as tx:
            agent_id, dataset_id = (
                named(tx, Agent, agent).id,
                named(tx, Dataset, dataset).id if dataset else None,
            )
            plan = deciding.plan_body_check(tx, key, agent_id, dataset_id).plan
        left = budget - report.cost
        require_fit(plan.price.likely, left, "the budget for this work")
        compared, cost = run_check(
            plan,
            lambda tx: deciding.start_body_check(tx, key, agent_id, dataset_id, plan.price.at_most),
            yes,
            left,
        )
    except Refusal as refusal:
        err.say(("Not checked: ", "yellow"), refusal.message)
        return report
    return replace(report, compared=compared, cost=report.cost + cost)


def _usual_model(tx: Tx, resource: Body) -> str:
    models = {
        agent.draft.model
        for agent in bound_agents(tx, [binding_of(resource)])[binding_of(resource)]
    }
    if len(models) != 1:
        raise invalid("Name the model profile that improves it with --model.")
    return models.pop()
