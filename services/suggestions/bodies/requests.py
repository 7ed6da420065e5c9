"""The estimate for improving a skill or a context file, and the start of that."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass

from sqlmodel import col, select

from llm.helpers import improver
from models.agents import Agent
from models.body_proposals import BodyRequest
from models.columns import now
from models.knowledge import Body
from models.spending import Purpose
from rules.errors import invalid
from rules.money import Price
from rules.permissions import Permission
from rules.progress import WorkStatus
from rules.redaction import redact
from services.access.policy import permitted
from services.agents.kinds import with_standing
from services.agents.versions import versions_by_id
from services.spending import caps
from services.spending.gateway import price_of
from services.spending.profiles import Model, load_model
from services.suggestions.bodies.evidence import answers_that_read
from services.suggestions.bodies.queries import editable_body
from services.suggestions.estimate import HEADROOM
from services.suggestions.evidence import (
    MOST_PROBLEMS,
    Item,
    has_problems,
    labelled,
    sample,
)
from services.suggestions.queries import READ
from services.suggestions.sources import record_sources
from services.work import outbox
from services.work.transaction import Tx

JOB = "improve_body"


@dataclass(frozen=True, slots=True)
class BodyOutlook:
    resource: Body
    model: Model
    agent_id: str
    evidence: list[Item]
    available: int
    price: Price


def _possible_readers(tx: Tx, resource: Body) -> list[Agent]:
    """The agents that bind it, or that have a rated or failed run."""
    agents = tx.db.exec(permitted(tx, Agent, *READ, Permission.ASSISTANT_USE)).all()
    versions = versions_by_id(tx, [each.latest_version_id or "" for each in agents]).values()
    specs = [(each.id, each.draft) for each in agents] + [(v.agent_id, v.spec) for v in versions]
    found = {agent for agent, spec in specs if resource.name in getattr(spec, resource.place)}
    found |= with_standing(tx, [each.id for each in agents])
    return [each for each in agents if each.id in found]


def estimate_body(
    tx: Tx, resource_id: str, model_name: str, budget: int | None = None
) -> BodyOutlook:
    """It reads the runs that read the file, of agents on which the caller may use the assistant."""
    resource, model = editable_body(tx, resource_id), load_model(tx, model_name)
    agents = _possible_readers(tx, resource)
    found = {agent.id: answers_that_read(tx, agent, resource) for agent in agents}
    items = [item for read, _ in found.values() for item in read]
    if not has_problems(items):
        raise invalid(
            f"There is nothing to learn from: in the last 30 days no answer that read "
            f"'{resource.name}' was rated down or failed, held-out questions aside."
        )
    ((agent_id, _),) = Counter({key: len(read) for key, (read, _) in found.items()}).most_common(1)
    body = redact(resource.body)
    account = caps.Account(tx.organisation_id, agent_id, Purpose.IMPROVEMENT)

    def price(problems: int) -> Price:
        evidence = [item.evidence for item in labelled(sample(items, problems))]
        return price_of(
            model, improver.workload(improver.Brief(body, evidence, model.context_tokens))
        )

    room = min(
        left
        for left in (budget, *(room.left for room in caps.rooms(tx, account)))
        if left is not None
    )
    problems = max(
        1, bisect_right(range(1, MOST_PROBLEMS + 1), room, key=lambda n: price(n).likely * HEADROOM)
    )
    caps.require_room(tx, account, (cost := price(problems)).likely)
    if budget is not None:
        caps.require_fit(cost.likely, budget, "the budget for this work")
        cost = Price(likely=cost.likely, at_most=min(cost.at_most, budget))
    available = sum(count for _, count in found.values())
    return BodyOutlook(
        resource, model, agent_id, labelled(sample(items, problems)), available, cost
    )


def start_body_request(
    tx: Tx, resource_id: str, model_name: str, confirmed: int, budget: int | None = None
) -> BodyRequest:
    """An unfinished request on the same body and model is resumed, so nothing is bought again."""
    outlook = estimate_body(tx, resource_id, model_name, budget)
    caps.require_confirmed(outlook.price, confirmed)
    resource = outlook.resource
    request = _unfinished(tx, resource, model_name) or BodyRequest(
        organisation_id=tx.organisation_id,
        resource_id=resource.id,
        base_version=resource.version,
        base_body=resource.body,
        requested_by=tx.caller.member_id,
        charged_agent_id=outlook.agent_id,
        model=model_name,
        answers_available=outlook.available,
        answers_read=len(outlook.evidence),
    )
    outbox.enqueue(tx, JOB, tx.add(request).id)
    request.answers_available, request.answers_read = outlook.available, len(outlook.evidence)
    record_sources(tx, request.id, outlook.evidence)
    caps.allow_more(tx, request.id, outlook.price.at_most)
    set_status(tx, request.id, WorkStatus.QUEUED)
    return request


def set_status(tx: Tx, request_id: str, status: WorkStatus, reason: str | None = None) -> None:
    request = tx.db.get_one(BodyRequest, request_id)
    request.status, request.reason = status, reason
    request.finished_at = None if status.resumable else now()
    tx.emit(request.resource_id, f"request.{status}", request.id)


def _unfinished(tx: Tx, resource: Body, model_name: str) -> BodyRequest | None:
    same = (
        BodyRequest.resource_id == resource.id,
        BodyRequest.base_version == resource.version,
        BodyRequest.model == model_name,
    )
    return tx.db.exec(
        select(BodyRequest).where(*same, col(BodyRequest.finished_at).is_(None))
    ).first()
