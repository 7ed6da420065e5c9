"""The job that writes a new body. Its edits pass the same checks as those to instructions."""

from sqlmodel import col, delete, select

from llm.helpers import improver
from models.body_proposals import BodyProposal, BodyRequest, ProposalState
from models.spending import Purpose
from models.suggestions import Quote
from rules.changes.bodies import NewBody, new_body
from rules.errors import forbidden
from rules.progress import WorkStatus
from rules.proposals import safe_refusal
from rules.quotes import count_ids, label_ids
from rules.redaction import redact
from services.spending.caps import Account
from services.spending.helper_calls import forget_calls, helper_session
from services.spending.profiles import Model, load_model
from services.suggestions.bodies.queries import body_requests_by_id, editable_body
from services.suggestions.bodies.requests import set_status
from services.suggestions.evidence import Item
from services.suggestions.job import NOTHING_APPLIED
from services.suggestions.proposals import log_refusals
from services.suggestions.quotes import store_quotes
from services.suggestions.sources import sources_of
from services.work.execution import Work
from services.work.transaction import Tx


async def run_body_request(work: Work) -> None:
    request, read, model = await work.write(_begin, work.subject_id)
    brief = improver.Brief(
        redact(request.base_body), [item.evidence for item in read], model.context_tokens
    )
    account = Account(
        request.organisation_id,
        request.charged_agent_id,
        Purpose.IMPROVEMENT,
        request.id,
        request.id,
    )
    async with helper_session(work, account, model) as ask:
        result = await improver.improve(brief, ask, lambda *_: None)
    await work.finish(_store, request.id, result)


def _begin(tx: Tx, request_id: str) -> tuple[BodyRequest, list[Item], Model]:
    request = _still_allowed(tx, request_id)
    set_status(tx, request.id, WorkStatus.RUNNING)
    return request, sources_of(tx, request.id), load_model(tx, request.model)


def _still_allowed(tx: Tx, request_id: str) -> BodyRequest:
    request = body_requests_by_id(tx, [request_id]).get(request_id)
    if request is None:
        raise forbidden("Whoever started this may no longer read its evidence.")
    editable_body(tx, request.resource_id)
    return request


def _store(tx: Tx, request_id: str, result: improver.Improvement) -> None:
    request, read = _still_allowed(tx, request_id), sources_of(tx, request_id)
    new, refused = new_body(request.base_body, result.proposals, [item.evidence for item in read])
    request.refused = (*map(safe_refusal, result.refused), *refused)
    log_refusals(request.resource_id, request.refused)
    request.summary = redact(result.summary) if new else NOTHING_APPLIED
    if new:
        request.proposal_id = _propose(tx, request, new, read).id
    forget_calls(tx, request.id)
    set_status(tx, request.id, WorkStatus.COMPLETED)


def _propose(tx: Tx, request: BodyRequest, new: NewBody, read: list[Item]) -> BodyProposal:
    waiting = (
        BodyProposal.resource_id == request.resource_id,
        BodyProposal.state == ProposalState.WAITING,
    )
    proposal = tx.db.exec(select(BodyProposal).where(*waiting)).first() or BodyProposal(
        organisation_id=request.organisation_id,
        resource_id=request.resource_id,
        revision=0,
        base_version=0,
        dropped_quotes=0,
    )
    labels = {item.run_id: item.evidence.label for item in read}
    proposal.revision += 1
    proposal.request_id, proposal.base_version, proposal.base_body = (
        request.id,
        request.base_version,
        request.base_body,
    )
    proposal.body, proposal.unsupported, proposal.dropped_quotes = (
        new.body,
        new.unsupported,
        new.quotes.dropped,
    )
    proposal.rationale, proposal.expected_effect = (
        redact(label_ids(new.rationale, labels)),
        redact(count_ids(new.expected_effect, labels)),
    )
    tx.db.exec(delete(Quote).where(col(Quote.derived_id) == tx.add(proposal).id))
    store_quotes(tx, proposal.id, new.quotes.kept, read)
    tx.emit(proposal.resource_id, "proposal.written", proposal.id)
    return proposal
