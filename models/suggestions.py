"""Requests to the improver, what they read, and the suggestions that come of them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from models.columns import Record, choice, data, identifier, reference, text, value, values
from rules.anchoring import Anchor
from rules.evidence import Evidence, RefusedIdea
from rules.progress import WorkStatus
from rules.spec import Spec


class Stage(StrEnum):
    TRAINING = "training"
    READING = "reading"
    TESTING = "testing"


class SuggestionState(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    EDITED = "edited"
    DISMISSED = "dismissed"
    REPLACED = "replaced"
    CLOSED = "closed"


class HelperRequest(Record, table=True):
    __tablename__ = "helper_request"
    __table_args__ = (Index(None, "agent_id", "id"),)

    id: str = identifier("req")
    agent_id: str = reference("agent")
    dataset_id: str | None = reference("dataset", default=None)
    requested_by: str = reference("member")
    base: Spec = value(Spec)
    """The draft when the request was made."""
    model: str
    guidance: str = text(default="")
    statistics: str = text(default="")
    then_check: bool
    stage: Stage = choice(Stage)
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    """Why it paused, failed or ended without a check."""
    training_run_id: str | None = reference("eval_run", default=None)
    check_run_id: str | None = reference("eval_run", default=None)
    steps_done: int = 0
    steps_planned: int = 0
    answers_available: int = 0
    answers_read: int = 0
    answers_shortened: int = 0
    proposed: int = 0
    stored: int = 0
    summary: str = text(default="")
    refused: tuple[RefusedIdea, ...] = values(RefusedIdea)
    finished_at: datetime | None = None


class Source(SQLModel, table=True):
    """A run that was read to write something. Held-out checks and erasure rest on these."""

    derived_id: str = Field(primary_key=True)
    run_id: str = reference("run", primary_key=True, index=True)
    case_id: str | None = None
    position: int
    evidence: Evidence = value(Evidence)
    """The run as it was handed over."""
    question_keys: list[str] = data()
    """Fingerprints of its question and of the questions in its history."""


class Suggestion(Record, table=True):
    __table_args__ = (Index(None, "agent_id", "archived", "id"),)

    id: str = identifier("sug")
    agent_id: str = reference("agent")
    request_id: str | None = reference("helper_request", default=None, index=True)
    proposed_by: str = reference("member")
    state: SuggestionState = choice(SuggestionState, default=SuggestionState.WAITING)
    archived: bool = False
    """Replaced or published: kept, but out of the panel and final."""
    passage: str = text()
    replacement: str = text()
    own_wording: str | None = text(default=None)
    anchor: Anchor = value(Anchor)
    """Where the passage stands in the draft or, once accepted, the text that replaced it."""
    rationale: str = text()
    expected_effect: str = text(default="")
    unsupported: list[str] = data(default_factory=list)
    dropped_quotes: int = 0
    decided_by: str | None = reference("member", default=None)
    decided_at: datetime | None = None

    @property
    def fits_draft(self) -> bool:
        return self.anchor.fits and not self.archived


class Quote(SQLModel, table=True):
    suggestion_id: str = reference("suggestion", primary_key=True)
    position: int = Field(primary_key=True)
    run_id: str = reference("run", index=True)
    label: str
    words: str = text()
