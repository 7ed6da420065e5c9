"""Reading proposed bodies. That needs `runs:view` on every agent whose runs were read for one."""

from typing import TypeVar

from sqlmodel import col, exists, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.body_proposals import BodyCheck, BodyProposal, BodyRequest, ProposalState
from models.evals import EvalRun
from models.knowledge import Body, ContextFile, Skill
from models.runs import Run
from models.suggestions import Source
from rules.errors import not_found
from rules.permissions import Permission
from services.access.policy import permitted_ids, require
from services.evals.queries import list_eval_runs
from services.work.paging import Listing
from services.work.transaction import Tx

Row = TypeVar("Row", BodyProposal, BodyRequest)


def table_of(resource_id: str) -> type[Body]:
    return Skill if resource_id.startswith("skl_") else ContextFile


def editable_body(tx: Tx, resource_id: str) -> Body:
    return require(tx, table_of(resource_id), resource_id, Permission.VIEW, Permission.EDIT)


def proposals_by_id(tx: Tx, ids: list[str]) -> dict[str, BodyProposal]:
    return {
        row.id: row
        for row in tx.db.exec(_readable(tx, BodyProposal).where(col(BodyProposal.id).in_(ids)))
    }


def body_requests_by_id(tx: Tx, ids: list[str]) -> dict[str, BodyRequest]:
    return {
        row.id: row
        for row in tx.db.exec(_readable(tx, BodyRequest).where(col(BodyRequest.id).in_(ids)))
    }


def require_proposal(tx: Tx, proposal_id: str) -> BodyProposal:
    if proposal := proposals_by_id(tx, [proposal_id]).get(proposal_id):
        return proposal
    raise not_found("The proposal")


def list_waiting(tx: Tx) -> Listing[BodyProposal]:
    return Listing(
        _readable(tx, BodyProposal).where(BodyProposal.state == ProposalState.WAITING),
        BodyProposal.id,
    )


def waiting_by_resource(tx: Tx, ids: list[str]) -> dict[str, BodyProposal]:
    query = list_waiting(tx).query.where(col(BodyProposal.resource_id).in_(ids))
    return {proposal.resource_id: proposal for proposal in tx.db.exec(query)}


def latest_request(tx: Tx, resource_id: str) -> BodyRequest | None:
    query = _readable(tx, BodyRequest).where(BodyRequest.resource_id == resource_id)
    return tx.db.exec(query.order_by(col(BodyRequest.id).desc()).limit(1)).first()


def checks_of(tx: Tx, proposal: BodyProposal) -> list[EvalRun]:
    """Those of its present revision, newest first."""
    current = (BodyCheck.proposal_id == proposal.id, BodyCheck.revision == proposal.revision)
    query = list_eval_runs(tx).query.join(BodyCheck).where(*current)
    return list(tx.db.exec(query.order_by(col(EvalRun.id).desc())))


def _readable(tx: Tx, table: type[Row]) -> SelectOfScalar[Row]:
    seen = (
        col(table.resource_id).in_(permitted_ids(tx, each, Permission.VIEW))
        for each in (Skill, ContextFile)
    )
    read_for = BodyProposal.request_id if table is BodyProposal else BodyRequest.id
    barred = col(Run.agent_id).not_in(permitted_ids(tx, Agent, Permission.RUNS_VIEW))
    hidden = exists().where(
        col(Source.derived_id) == read_for, col(Source.run_id) == Run.id, barred
    )
    return select(table).where(or_(*seen), ~hidden)
