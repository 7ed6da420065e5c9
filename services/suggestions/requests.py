"""A request to improve an agent: training questions, then reading, then the held-out check."""

from dataclasses import dataclass

from sqlmodel import col

from models.agents import Agent
from models.columns import now
from models.evals import EvalKind, EvalRun
from models.suggestions import HelperRequest, RequestKind, Stage
from rules.errors import conflict
from rules.progress import WorkStatus
from services.access.policy import require
from services.evals import lifecycle
from services.spending import caps
from services.spending.helper_calls import forget_calls
from services.suggestions.estimate import Outlook, Wish, estimate_request
from services.suggestions.queries import IMPROVE, list_requests, require_request
from services.suggestions.sources import record_sources
from services.work import outbox
from services.work.transaction import Tx

JOB = "improve"


@dataclass(frozen=True, slots=True)
class RequestStatusChanged:
    request: HelperRequest


def start_request(tx: Tx, wish: Wish, confirmed: int) -> HelperRequest:
    """It never costs more than was confirmed, and accepts nothing by itself."""
    outlook = estimate_request(tx, wish)
    caps.require_confirmed(outlook.price, confirmed)
    if unfinished_request(tx, wish.agent_id, wish.kind):
        raise conflict("This agent has an unfinished request. Resume it, or cancel it.")
    return begin_request(
        tx, wish, outlook, confirmed if wish.budget is None else min(confirmed, wish.budget)
    )


def begin_request(tx: Tx, wish: Wish, outlook: Outlook, limit: int) -> HelperRequest:
    """Start what was estimated, once its price is confirmed."""
    request = HelperRequest(
        organisation_id=tx.organisation_id,
        agent_id=outlook.agent.id,
        kind=wish.kind,
        parent_id=wish.session_id,
        dataset_id=outlook.dataset.id if outlook.dataset else None,
        requested_by=tx.caller.member_id,
        base=outlook.agent.draft,
        compared_with=outlook.agent.latest_version_id,
        model=outlook.model.name,
        syllabus=wish.syllabus,
        guidance=outlook.guidance,
        statistics=outlook.statistics,
        trials=outlook.trials,
        then_check=wish.check,
        stage=Stage.TRAINING if outlook.training else Stage.READING,
        answers_available=outlook.available,
    )
    record_sources(tx, tx.add(request).id, outlook.evidence)
    caps.set_limit(tx, request.id, limit)
    if outlook.training:
        request.training_run_id = lifecycle.start(tx, outlook.training, request.id).id
    else:
        outbox.enqueue(tx, JOB, request.id)
    set_status(tx, request, WorkStatus.QUEUED)
    return request


def unfinished_request(tx: Tx, agent_id: str, kind: RequestKind) -> HelperRequest | None:
    unfinished = col(HelperRequest.status).in_([s for s in WorkStatus if s.resumable])
    query = list_requests(tx, agent_id, current=True).query
    return tx.db.exec(query.where(unfinished, HelperRequest.kind == kind)).first()


def allowance(tx: Tx, request_id: str) -> int:
    """What is left of the amount that was confirmed for a request."""
    key = require_request(tx, request_id).id
    return max(0, caps.limits(tx, [key])[key] - caps.spent_on(tx, [key])[key])


def resume_request(tx: Tx, request_id: str, more: int | None = None) -> HelperRequest:
    """Go on without buying anything again. `more` allows that much beyond what was spent."""
    request = _controlled(tx, request_id)
    if not request.status.resumable:
        raise conflict(f"This request is {request.status}.")
    if more is not None:
        caps.allow_more(tx, request.id, more)
    go_on(tx, request)
    return request


def cancel_request(tx: Tx, request_id: str) -> HelperRequest:
    request = _controlled(tx, request_id)
    if request.status is WorkStatus.COMPLETED:
        raise conflict("This request has ended.")
    abandon(tx, request)
    return request


def go_on(tx: Tx, request: HelperRequest) -> None:
    if step := current_eval_run(request):
        lifecycle.resume(tx, step)
    else:
        outbox.enqueue(tx, JOB, request.id)
        set_status(tx, request, WorkStatus.QUEUED)


def abandon(tx: Tx, request: HelperRequest) -> None:
    """Stop whatever of it is unfinished, for a caller whose right to do so was checked."""
    if not request.status.resumable:
        return
    forget_calls(tx, request.id)
    if step := current_eval_run(request):
        abandon_eval_run(tx, step)
    else:
        outbox.withdraw(tx, JOB, request.id)
        set_status(tx, request, WorkStatus.CANCELLED)


def abandon_eval_run(tx: Tx, eval_run_id: str) -> None:
    run = tx.db.get_one(EvalRun, eval_run_id)
    if run.status.resumable:
        outbox.withdraw(tx, lifecycle.JOB, run.id)
        lifecycle.set_status(tx, run, WorkStatus.CANCELLED)


def current_eval_run(request: HelperRequest) -> str | None:
    steps = {Stage.TRAINING: request.training_run_id, Stage.TESTING: request.check_run_id}
    return steps.get(request.stage)


def follow_eval_run(tx: Tx, change: lifecycle.EvalStatusChanged) -> None:
    """A request is as far as the eval run that it waits for."""
    run = change.run
    request = tx.db.get(HelperRequest, run.parent_id) if run.parent_id else None
    if request is None or current_eval_run(request) != run.id:
        return
    if run.kind is EvalKind.TRAINING and run.status is WorkStatus.COMPLETED:
        request.stage = Stage.READING
        outbox.enqueue(tx, JOB, request.id)
        set_status(tx, request, WorkStatus.RUNNING)
    else:
        set_status(tx, request, run.status, run.reason)


def halt(tx: Tx, request_id: str, status: WorkStatus, reason: str) -> None:
    set_status(tx, tx.db.get_one(HelperRequest, request_id), status, reason)


def set_status(
    tx: Tx, request: HelperRequest, status: WorkStatus, reason: str | None = None
) -> None:
    request.status, request.reason = status, reason
    request.finished_at = None if status.resumable else now()
    tx.emit(request.agent_id, f"request.{status}", request.id)
    tx.announce(RequestStatusChanged(request))


def _controlled(tx: Tx, request_id: str) -> HelperRequest:
    request = require_request(tx, request_id)
    require(tx, Agent, request.agent_id, *IMPROVE)
    if request.parent_id:
        raise conflict("This request is a step of a session, and is steered there.")
    return request
