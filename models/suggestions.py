"""Requests to the improver, what they read, and the suggestions that come of them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from models.columns import Record, choice, data, identifier, reference, text, value, values
from rules.changes.kinds import Change, Kind, StoredChange
from rules.evidence import Evidence, RefusedIdea, Syllabus
from rules.progress import WorkStatus
from rules.review import ChangedLine, Effect
from rules.spec import Spec
from rules.thresholds import Threshold


class Stage(StrEnum):
    TRAINING = "training"
    READING = "reading"
    TESTING = "testing"


class RequestKind(StrEnum):
    IMPROVE = "improve"
    REVIEW = "review"


class SuggestionState(StrEnum):
    PROPOSED = "proposed"
    """Written within a session, and not yet in the panel."""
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
    kind: RequestKind = choice(RequestKind)
    parent_id: str | None = Field(default=None, index=True)
    """The session that it is a step of."""
    dataset_id: str | None = reference("dataset", default=None)
    requested_by: str = reference("member")
    base: Spec = value(Spec)
    """The draft when the request was made."""
    model: str
    syllabus: Syllabus = value(Syllabus)
    guidance: str = text(default="")
    statistics: str = text(default="")
    trials: int = 0
    """How often its price lets the changes be tried on training questions."""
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
    compared_with: str | None = reference("agent_version", default=None)
    """The version that a review sets the draft against."""
    archived: bool = False
    """The draft was published after it ended, so it is out of the panel."""
    finished_at: datetime | None = None


class Finding(Record, table=True):
    """What a review says about one line of the diff."""

    id: str = identifier("fnd")
    request_id: str = reference("helper_request", index=True)
    effect: Effect = choice(Effect)
    statement: str = text()
    line: ChangedLine = value(ChangedLine)
    dropped_quotes: int = 0


class Source(SQLModel, table=True):
    """A run that was read to write something. Held-out checks and erasure rest on these."""

    derived_id: str = Field(primary_key=True)
    run_id: str = Field(primary_key=True, index=True)
    """The row outlives a run that retention deletes."""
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
    kind: Kind = choice(Kind)
    stored: StoredChange = value(StoredChange)
    fits: bool = True
    skill_id: str | None = None
    """The skill that accepting it created. Undoing keeps that."""
    rationale: str = text()
    expected_effect: str = text(default="")
    unsupported: list[str] = data(default_factory=list)
    dropped_quotes: int = 0
    decided_by: str | None = reference("member", default=None)
    decided_at: datetime | None = None

    @property
    def fits_draft(self) -> bool:
        return self.fits and not self.archived

    @property
    def origin(self) -> str:
        """The id under which the runs that were read to write it are recorded."""
        return self.request_id or self.id

    @property
    def change(self) -> Change:
        return self.stored.change


class Quote(SQLModel, table=True):
    """Words of a run that a suggestion, a finding or another derived text rests on."""

    derived_id: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    run_id: str = reference("run", index=True)
    label: str
    words: str = text()


class Check(SQLModel, table=True):
    """What an eval run says about a draft: one that it held, or one that suggestions would give."""

    __tablename__ = "draft_check"

    eval_run_id: str = reference("eval_run", primary_key=True)
    agent_id: str = reference("agent", index=True)
    resulting: str
    """The fingerprint of the draft that it measured. Empty once no draft can be that one."""
    model: str
    """The fingerprint of the model that its profile stood for."""
    against_version_id: str | None = reference("agent_version", default=None)
    """Its baseline, unless that was a draft."""
    reached: bool = False
    """Whether the draft has ever equalled what it measured."""
    suggestion_ids: list[str] = data(default_factory=list)


class SuiteBar(SQLModel, table=True):
    """The threshold that a suite had when a check on it began."""

    __tablename__ = "suite_bar"

    eval_run_id: str = reference("eval_run", primary_key=True)
    suite_name: str = text()
    threshold: Threshold = value(Threshold)
