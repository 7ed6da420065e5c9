"""Eval runs: sides that answer cases in tries."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, func
from sqlmodel import Field, SQLModel, col

from models.columns import Record, big, choice, data, identifier, reference, text, value, values
from rules.comparison import Comparison
from rules.pairs import Outcome
from rules.progress import WorkStatus
from rules.results import Grading, RunOptions, SideSummary, Stability
from rules.scores import Score, TryStatus
from rules.spec import Candidate


class EvalKind(StrEnum):
    ORDINARY = "ordinary"
    TRAINING = "training"
    """Training questions, asked so that the improver can learn from the failures."""
    CHECK = "check"
    """Proposed changes, measured on held-out questions."""
    SUITE = "suite"
    STABILITY = "stability"
    """One side answers every case twice."""


class Exclusion(StrEnum):
    COPIES_TRAINING = "copies_training"
    COPIES_EVIDENCE = "copies_evidence"
    NOT_GRADABLE = "not_gradable"
    REPEATED = "repeated"
    ERASED = "erased"


class EvalRun(Record, table=True):
    __tablename__ = "eval_run"
    __table_args__ = (Index(None, "agent_id", "id"), Index(None, "dataset_id", "id"))

    id: str = identifier("evr")
    agent_id: str | None = reference("agent", default=None)
    """None for retrieval cases, which search the dataset's knowledge base."""
    dataset_id: str = reference("dataset")
    dataset_version: int
    kind: EvalKind = choice(EvalKind)
    parent_id: str | None = Field(default=None, index=True)
    """The work that this run is a step of."""
    budget_id: str = ""
    """Its own id, or that of the work whose budget it spends."""
    forgiven: int = big(default=0)
    """What its own budget grew by, for calls that were lost with a process."""
    requested_by: str = reference("member")
    grading: Grading = value(Grading)
    options: RunOptions = value(RunOptions)
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    """Why it paused or failed."""
    case_count: int
    side_count: int
    tries_planned: int = 0
    tries_done: int = 0
    comparison: Comparison | None = value(Comparison, default=None)
    stability: Stability | None = value(Stability, default=None)
    has_gaps: bool = False
    """Whether it ended with undecided cases."""
    regrading: bool = False
    finished_at: datetime | None = None


class Side(SQLModel, table=True):
    """Side 0 is the baseline of a comparison."""

    __tablename__ = "eval_side"

    eval_run_id: str = reference("eval_run", primary_key=True)
    number: int = Field(primary_key=True)
    name: str = text()
    candidate: Candidate | None = value(Candidate, default=None)
    """None if the dataset's knowledge base answers."""
    fingerprint: str = Field(index=True)
    """Covers the candidate and the model behind its profile."""
    summary: SideSummary | None = value(SideSummary, default=None)
    comparison: Comparison | None = value(Comparison, default=None)
    """Against the baseline."""


class EvalCase(SQLModel, table=True):
    __tablename__ = "eval_case"
    __table_args__ = (Index(None, "revision_id", "eval_run_id"),)

    eval_run_id: str = reference("eval_run", primary_key=True)
    position: int = Field(primary_key=True)
    revision_id: str = reference("case_revision")
    exclusion: Exclusion | None = choice(Exclusion, default=None)
    outcome: Outcome | None = choice(Outcome, default=None)


class Try(SQLModel, table=True):
    __tablename__ = "eval_try"

    eval_run_id: str = reference("eval_run", primary_key=True)
    position: int = Field(primary_key=True)
    side: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    run_id: str | None = reference("run", default=None, index=True)
    status: TryStatus = choice(TryStatus)
    awaits_judge: bool = False
    scores: tuple[Score, ...] = values(Score)
    error: str | None = text(default=None)
    grading: str | None = None
    """The fingerprint of the judge's configuration, if it graded this try."""
    cost: int = big(default=0)
    grading_cost: int = big(default=0)
    latency_ms: int | None = None
    duration_ms: int = 0
    """Answering and grading, with their waits."""
    intended_calls: int = 0
    unrecorded_calls: int = 0
    documents: list[str] = data(default_factory=list)
    """Those that searches found, in order of rank."""
    reused: bool = False
    """Copied from an earlier run, with which it shares its answer."""
    overturned: TryStatus | None = choice(TryStatus, default=None)
    """A person's grade, which wins wherever statuses are counted."""

    @property
    def counted(self) -> TryStatus:
        return self.overturned or self.status


class Progress(SQLModel, table=True):
    """The steps of a try so far, so that none is bought again. It goes when its run ends."""

    __tablename__ = "eval_progress"

    eval_run_id: str = reference("eval_run", primary_key=True)
    position: int = Field(primary_key=True)
    side: int = Field(primary_key=True)
    number: int = Field(primary_key=True)
    transcript: dict[str, Any] = data()


COUNTED_STATUS = func.coalesce(Try.overturned, Try.status)
"""`Try.counted`, for queries."""
ITS_CASE = (col(EvalCase.eval_run_id) == Try.eval_run_id) & (EvalCase.position == Try.position)
"""What joins a try to its case."""
