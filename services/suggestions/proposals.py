"""The one gate through which a proposal becomes a suggestion, whoever made it."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import col, func, select

from models.agents import Agent
from models.runs import Run
from models.suggestions import HelperRequest, RequestKind, Suggestion, SuggestionState
from rules import quotes
from rules.anchoring import Unusable
from rules.changes.applying import follow
from rules.changes.kinds import StoredChange
from rules.changes.vetting import Desk, vet
from rules.errors import invalid
from rules.evidence import AnyProposal, Citation, RefusedIdea
from rules.proposals import refused_as
from rules.redaction import redact
from rules.spec import Spec
from services.access.policy import require
from services.runs.queries import readable_runs
from services.suggestions import panel
from services.suggestions.catalogue import catalogue_of
from services.suggestions.evidence import Item, items_of, labelled
from services.suggestions.queries import DECIDE
from services.suggestions.quotes import store_quotes
from services.suggestions.sources import record_sources
from services.work.transaction import Tx

MOST_WAITING = 200
MOST_CITED_RUNS = 1000
REMEMBERED_DISMISSALS = 1000

log = logging.getLogger("redraft.suggestions")


def propose(tx: Tx, agent_id: str, proposal: AnyProposal) -> Suggestion:
    """Store a change from outside. Its citations name runs by id, in place of a label."""
    agent = require(tx, Agent, agent_id, *DECIDE)
    if len(panel.waiting_suggestions(tx, agent)) >= MOST_WAITING:
        raise invalid(f"{MOST_WAITING} suggestions are waiting. Decide on some of them first.")
    read = _cited_runs(tx, agent, proposal)
    labels = {item.run_id: item.evidence.label for item in read}
    cited = tuple(Citation(label=labels.get(c.label, ""), text=c.text) for c in proposal.citations)
    proposal = proposal.model_copy(update={"citations": cited})
    stored, refused = _store_all(tx, agent, _desk(tx, agent, agent.draft, read), [proposal], read)
    if refused:
        log_refusals(agent.id, refused)
        raise invalid(refused[0].message, "proposal")
    record_sources(tx, stored[0].id, read)
    panel.admit(tx, stored)
    return stored[0]


def store_proposals(
    tx: Tx,
    agent: Agent,
    request: HelperRequest,
    proposals: Sequence[AnyProposal],
    read: Sequence[Item],
) -> tuple[list[Suggestion], list[RefusedIdea]]:
    """Vet them against the draft that was read, and follow that to the present one.

    They stay out of the panel until they are admitted.
    """
    desk = _desk(tx, agent, request.base, read)
    if request.kind is RequestKind.REVIEW:
        waiting = panel.changes_of(panel.waiting_suggestions(tx, agent))
        desk = replace(desk, waiting=list(follow(agent.draft, request.base, waiting).values()))
    stored, refused = _store_all(tx, agent, desk, proposals, read)
    for suggestion in stored:
        suggestion.request_id = request.id
    if agent.draft != request.base:
        panel.follow_draft(stored, request.base, agent.draft)
    return stored, refused


def dismissed(tx: Tx, agent: Agent) -> list[Suggestion]:
    query = select(Suggestion).where(
        Suggestion.agent_id == agent.id, Suggestion.state == SuggestionState.DISMISSED
    )
    return list(tx.db.exec(query.order_by(col(Suggestion.id).desc()).limit(REMEMBERED_DISMISSALS)))


def log_refusals(subject_id: str, refused: Sequence[RefusedIdea]) -> None:
    for each in refused:
        log.info("A proposal for %s was refused as %s", subject_id, each.reason)


def _desk(tx: Tx, agent: Agent, base: Spec, read: Sequence[Item]) -> Desk:
    turned_down = [each.change for each in dismissed(tx, agent)]
    return Desk(base, catalogue_of(tx, base), [item.evidence for item in read], turned_down)


def _store_all(
    tx: Tx, agent: Agent, desk: Desk, proposals: Sequence[AnyProposal], read: Sequence[Item]
) -> tuple[list[Suggestion], list[RefusedIdea]]:
    stored: list[Suggestion] = []
    refused = []
    for proposal in proposals:
        desk = replace(desk, alongside=[each.change for each in stored])
        try:
            stored.append(_store(tx, agent, desk, proposal, read))
        except Unusable as problem:
            refused.append(refused_as(problem, proposal))
    return stored, refused


def _store(
    tx: Tx, agent: Agent, desk: Desk, proposal: AnyProposal, read: Sequence[Item]
) -> Suggestion:
    vetted = vet(desk, proposal, order=_count(tx, agent))
    labels = {item.run_id: item.evidence.label for item in read}
    suggestion = Suggestion(
        organisation_id=agent.organisation_id,
        agent_id=agent.id,
        proposed_by=tx.caller.member_id,
        state=SuggestionState.PROPOSED,
        archived=True,
        kind=vetted.change.kind,
        stored=StoredChange(change=vetted.change),
        rationale=redact(quotes.label_ids(proposal.rationale, labels)),
        expected_effect=redact(quotes.count_ids(proposal.expected_effect, labels)),
        unsupported=vetted.unsupported,
        dropped_quotes=vetted.quotes.dropped,
    )
    store_quotes(tx, tx.add(suggestion).id, vetted.quotes.kept, read)
    return suggestion


def _cited_runs(tx: Tx, agent: Agent, proposal: AnyProposal) -> list[Item]:
    ids = list(dict.fromkeys(citation.label for citation in proposal.citations))[:MOST_CITED_RUNS]
    query = select(Run).where(col(Run.id).in_(ids), Run.agent_id == agent.id, readable_runs(tx))
    return labelled(items_of(tx, sorted(tx.db.exec(query), key=lambda run: ids.index(run.id))))


def _count(tx: Tx, agent: Agent) -> int:
    query = select(func.count()).select_from(Suggestion).where(Suggestion.agent_id == agent.id)
    return tx.db.exec(query).one()
