"""Reviews an agent's draft from the terminal."""

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, err
from cli.views.requests import Report, report_of, show_outlook
from cli.working import Step, work_off
from models.agents import Agent
from models.datasets import Dataset
from models.suggestions import HelperRequest, RequestKind
from rules.errors import conflict
from rules.money import dollars
from rules.progress import WorkStatus
from services.access.policy import named
from services.spending.caps import spent_on
from services.suggestions import requests
from services.suggestions.estimate import Wish, estimate_request
from services.suggestions.queries import require_request
from services.work.transaction import Tx


def review_draft(name: str, dataset: str | None, budget: int, yes: bool) -> Report:
    """An unfinished review of the same draft is resumed, and one of an earlier draft is ended."""
    with session.reading() as tx:
        agent = named(tx, Agent, name)
        dataset_id = named(tx, Dataset, dataset).id if dataset else None
        unfinished = requests.unfinished_request(tx, agent.id, RequestKind.REVIEW)
    if unfinished and unfinished.base == agent.draft:
        request_id = _resume(unfinished, yes)
    else:
        request_id = _start(
            Wish(agent.id, dataset_id, False, budget, RequestKind.REVIEW), unfinished, yes
        )
    work_off(lambda tx: _step(tx, request_id))
    with session.reading() as tx:
        report = report_of(tx, require_request(tx, request_id))
    if report.request.status is not WorkStatus.COMPLETED:
        raise conflict(f"{report.request.reason or 'It was cancelled.'} Run it again to go on.")
    return report


def _start(wish: Wish, unfinished: HelperRequest | None, yes: bool) -> str:
    with session.reading() as tx:
        outlook = estimate_request(tx, wish)
        downloads = announce_downloads(tx, [outlook.model.name])
    show_outlook("Reviewing", outlook)
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        if unfinished:
            requests.cancel_request(tx, unfinished.id)
        return requests.start_request(tx, wish, outlook.price.at_most).id


def _resume(request: HelperRequest, yes: bool) -> str:
    with session.reading() as tx:
        err.say(
            f"Resuming. The rest can cost at most {dollars(requests.allowance(tx, request.id))}."
        )
    confirm("Go on?", yes)
    with session.writing() as tx:
        return requests.resume_request(tx, request.id).id


def _step(tx: Tx, request_id: str) -> Step:
    request = require_request(tx, request_id)
    return Step(
        "Reviewing",
        request.steps_done,
        request.steps_planned,
        spent_on(tx, [request_id])[request_id],
    )
