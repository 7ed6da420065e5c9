"""Drives a request to improve an agent from the terminal."""

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, err
from cli.views.requests import Report, report_of, show_outlook
from cli.working import Step, work_off
from models.agents import Agent
from models.datasets import Dataset
from models.suggestions import HelperRequest, Stage
from rules.errors import conflict
from rules.money import NANOS_PER_USD, dollars
from rules.progress import WorkStatus
from services.access.policy import named
from services.evals.queries import eval_runs_by_id
from services.spending.caps import spent_on
from services.suggestions import requests
from services.suggestions.estimate import Wish, estimate_improvement
from services.suggestions.queries import require_request
from services.work.transaction import Tx

DEFAULT_BUDGET = 5 * NANOS_PER_USD

_TITLES = {
    Stage.TRAINING: "Asking training questions",
    Stage.READING: "Reading the evidence",
    Stage.TESTING: "Testing on held-out questions",
}


def improve_agent(
    name: str, dataset: str | None, budget: int | None, restart: bool, yes: bool
) -> Report:
    with session.reading() as tx:
        agent = named(tx, Agent, name)
        dataset_id = named(tx, Dataset, dataset).id if dataset else None
        unfinished = requests.unfinished_request(tx, agent.id)
    if unfinished and not restart:
        request_id = _resume(unfinished, agent, dataset_id, budget, yes)
    else:
        wish = Wish(agent.id, dataset_id, budget=DEFAULT_BUDGET if budget is None else budget)
        request_id = _start(wish, unfinished, yes)
    work_off(lambda tx: _step(tx, request_id))
    with session.reading() as tx:
        report = report_of(tx, require_request(tx, request_id))
    if report.request.status is not WorkStatus.COMPLETED:
        raise conflict(_why_unfinished(report))
    return report


def _start(wish: Wish, unfinished: HelperRequest | None, yes: bool) -> str:
    with session.reading() as tx:
        outlook = estimate_improvement(tx, wish)
        downloads = announce_downloads(tx, outlook.model_names)
    show_outlook(outlook)
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        if unfinished:
            requests.cancel_request(tx, unfinished.id)
        return requests.start_improvement(tx, wish, outlook.price.at_most).id


def _resume(
    request: HelperRequest, agent: Agent, dataset_id: str | None, budget: int | None, yes: bool
) -> str:
    if request.base != agent.draft or dataset_id not in (None, request.dataset_id):
        raise conflict(
            "There is unfinished work on an earlier draft or another dataset. "
            "Pass --restart to end it and start anew."
        )
    with session.reading() as tx:
        spent = spent_on(tx, [request.id])[request.id]
        more = requests.allowance(tx, request.id) if budget is None else max(0, budget - spent)
    err.say(f"Resuming: {dollars(spent)} is spent, and the rest can cost at most {dollars(more)}.")
    confirm("Go on?", yes)
    with session.writing() as tx:
        return requests.resume_request(tx, request.id, more).id


def _step(tx: Tx, request_id: str) -> Step:
    request = require_request(tx, request_id)
    run_id = requests.current_eval_run(request) or ""
    run = eval_runs_by_id(tx, [run_id]).get(run_id)
    done, total = (
        (run.tries_done, run.tries_planned) if run else (request.steps_done, request.steps_planned)
    )
    return Step(_TITLES[request.stage], done, total, spent_on(tx, [request.id])[request.id])


def _why_unfinished(report: Report) -> str:
    request = report.request
    if request.status is WorkStatus.CANCELLED:
        return f"This was cancelled, after it cost {dollars(report.cost)}."
    return (
        f"{request.reason or 'Another process took over.'} It has cost {dollars(report.cost)}. "
        f"`redraft improve {report.agent.name}` goes on from here, and buys nothing again."
    )
