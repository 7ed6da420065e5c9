"""The case writer's work, and what it drafted."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field

from models.columns import Record, choice, data, identifier, reference, text, value
from rules.cases import CaseContent
from rules.progress import WorkStatus


class CaseWriting(Record, table=True):
    __tablename__ = "case_writing"

    id: str = identifier("wri")
    dataset_id: str = reference("dataset", index=True)
    agent_id: str = reference("agent")
    requested_by: str = reference("member")
    model: str = text()
    guidance: str = text()
    about: str = text()
    """What the writer is told of the agent. It is pinned, so that resuming asks the same."""
    topics: list[str] = data(default_factory=list)
    per_topic: int
    at_once: bool
    """Its drafts become unreviewed cases without waiting for a person."""
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    planned: int
    written: int = 0
    summary: str | None = text(default=None)
    finished_at: datetime | None = None


class DraftState(StrEnum):
    UNWRITTEN = "unwritten"
    WAITING = "waiting"
    CONFIRMED = "confirmed"
    REJECTED = "rejected"


class CaseDraft(Record, table=True):
    __tablename__ = "case_draft"
    __table_args__ = (Index(None, "dataset_id", "state", "id"),)

    id: str = identifier("cdr")
    dataset_id: str = reference("dataset")
    writing_id: str = reference("case_writing", index=True)
    source_run_id: str | None = Field(default=None, index=True)
    """The only run that was read to write it."""
    keep_working: bool = False
    content: CaseContent = value(CaseContent)
    state: DraftState = choice(DraftState)
