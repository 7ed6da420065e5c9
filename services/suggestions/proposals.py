"""The one gate through which a proposal becomes a suggestion, whoever made it."""

import logging
from collections.abc import Sequence

from sqlmodel import col, func, select

from models.agents import Agent
from models.runs import Run
from models.suggestions import Quote, Suggestion, SuggestionState
from rules import quotes
from rules.anchoring import Unusable
from rules.errors import invalid
from rules.evidence import Citation, RefusedIdea, TextProposal
from rules.proposals import safe_idea, vet
from rules.redaction import redact
from services.access.policy import require
from services.runs.queries import readable_runs
from services.suggestions.evidence import Item, everything_in, items_of, labelled, quotable
from services.suggestions.panel import waiting_suggestions
from services.suggestions.queries import DECIDE
from services.suggestions.sources import record_sources
from services.work.transaction import Tx

MOST_WAITING = 500
MOST_CITED_RUNS = 1000
REMEMBERED_DISMISSALS = 1000

log = logging.getLogger("redraft.suggestions")


def propose(tx: Tx, agent_id: str, proposal: TextProposal) -> Suggestion:
    """Store a change from outside. Its citations name runs by id, in place of a label."""
    agent = require(tx, Agent, agent_id, *DECIDE)
    if len(waiting_suggestions(tx, agent)) >= MOST_WAITING:
        raise invalid(f"{MOST_WAITING} suggestions are waiting. Decide on some of them first.")
    items = _cited_runs(tx, agent, proposal)
    labels = {item.run_id: item.evidence.label for item in items}
    cited = tuple(Citation(label=labels.get(c.label, ""), text=c.text) for c in proposal.citations)
    try:
        suggestion = store_proposal(
            tx,
            agent,
            agent.draft.instructions,
            proposal.model_copy(update={"citations": cited}),
            items,
        )
    except Unusable as problem:
        raise invalid(refusal_of(agent, proposal, problem).message, "proposal") from None
    record_sources(tx, suggestion.id, items)
    return suggestion


def store_proposal(
    tx: Tx,
    agent: Agent,
    instructions: str,
    proposal: TextProposal,
    read: Sequence[Item],
    request_id: str | None = None,
) -> Suggestion:
    """Anchor it in `instructions` and verify its quotes against `read`, or raise `Unusable`."""
    texts = [text for item in read for text in everything_in(item.evidence)]
    earlier = [(each.passage, each.replacement) for each in dismissed(tx, agent)]
    vetted = vet(instructions, proposal, texts, earlier, order=_count(tx, agent))
    verified = quotes.verify(
        proposal.citations, {i.evidence.label: quotable(i.evidence) for i in read}
    )
    labels = {item.run_id: item.evidence.label for item in read}
    suggestion = Suggestion(
        organisation_id=agent.organisation_id,
        agent_id=agent.id,
        request_id=request_id,
        proposed_by=tx.caller.member_id,
        passage=vetted.anchor.text,
        replacement=vetted.replacement,
        anchor=vetted.anchor,
        rationale=redact(quotes.label_ids(proposal.rationale, labels)),
        expected_effect=redact(quotes.count_ids(proposal.expected_effect, labels)),
        unsupported=vetted.unsupported,
        dropped_quotes=verified.dropped,
    )
    _store_quotes(tx, tx.add(suggestion), verified.kept, read)
    tx.emit(agent.id, "suggestion.created", suggestion.id)
    return suggestion


def refusal_of(agent: Agent, proposal: TextProposal, problem: Unusable) -> RefusedIdea:
    log.info("A proposal for %s was refused as %s", agent.id, problem.reason)
    return RefusedIdea(
        reason=problem.reason, message=str(problem), idea=safe_idea(proposal.replacement)
    )


def dismissed(tx: Tx, agent: Agent) -> list[TextProposal]:
    query = select(Suggestion.passage, Suggestion.replacement).where(
        Suggestion.agent_id == agent.id, Suggestion.state == SuggestionState.DISMISSED
    )
    rows = tx.db.exec(query.order_by(col(Suggestion.id).desc()).limit(REMEMBERED_DISMISSALS))
    return [TextProposal(passage=old, replacement=new, rationale="") for old, new in rows]


def _cited_runs(tx: Tx, agent: Agent, proposal: TextProposal) -> list[Item]:
    ids = list(dict.fromkeys(citation.label for citation in proposal.citations))[:MOST_CITED_RUNS]
    query = select(Run).where(col(Run.id).in_(ids), Run.agent_id == agent.id, readable_runs(tx))
    return labelled(items_of(tx, sorted(tx.db.exec(query), key=lambda run: ids.index(run.id))))


def _count(tx: Tx, agent: Agent) -> int:
    query = select(func.count()).select_from(Suggestion).where(Suggestion.agent_id == agent.id)
    return tx.db.exec(query).one()


def _store_quotes(
    tx: Tx, suggestion: Suggestion, kept: list[Citation], read: Sequence[Item]
) -> None:
    runs = {item.evidence.label: item.run_id for item in read}
    rows = (
        {
            "suggestion_id": suggestion.id,
            "position": n,
            "run_id": runs[c.label],
            "label": c.label,
            "words": c.text,
        }
        for n, c in enumerate(kept)
    )
    tx.insert(Quote, rows)
