"""Requests to improve a skill or a context file, and the new bodies that they propose."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from models.columns import Record, choice, data, identifier, reference, text, values
from rules.evidence import RefusedIdea
from rules.progress import WorkStatus


class ProposalState(StrEnum):
    WAITING = "waiting"
    APPLIED = "applied"
    DISCARDED = "discarded"


class AboutBody(Record):
    resource_id: str = text(index=True)
    """A skill or a context file."""
    base_version: int
    base_body: str = text()


class BodyRequest(AboutBody, table=True):
    __tablename__ = "body_request"

    id: str = identifier("brq")
    requested_by: str = reference("member")
    charged_agent_id: str = reference("agent")
    """Whose assistant's budget it spends: the agent with the most evidence."""
    model: str
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    answers_available: int
    answers_read: int
    summary: str = text(default="")
    refused: tuple[RefusedIdea, ...] = values(RefusedIdea)
    proposal_id: str | None = None
    finished_at: datetime | None = None


class BodyProposal(AboutBody, table=True):
    """At most one waits for each file. A new request rewrites it."""

    __tablename__ = "body_proposal"

    id: str = identifier("bpr")
    request_id: str = reference("body_request")
    state: ProposalState = choice(ProposalState, default=ProposalState.WAITING)
    revision: int = 1
    body: str = text()
    rationale: str = text()
    expected_effect: str = text()
    unsupported: list[str] = data()
    dropped_quotes: int
    decided_by: str | None = reference("member", default=None)
    decided_at: datetime | None = None


class BodyCheck(SQLModel, table=True):
    __tablename__ = "body_check"

    eval_run_id: str = reference("eval_run", primary_key=True)
    proposal_id: str = Field(index=True)
    revision: int
