"""Suites, and each time that one ran."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from models.columns import Record, choice, data, identifier, reference, text, value
from rules.releases import SuiteSettings
from rules.results import Grading
from rules.thresholds import SuiteOutcome, Threshold


class Suite(Record, table=True):
    __table_args__ = (UniqueConstraint("agent_id", "name"),)

    id: str = identifier("sui")
    agent_id: str = reference("agent")
    name: str = text()
    dataset_id: str = reference("dataset")
    environment_id: str = reference("environment", index=True)
    settings: SuiteSettings = value(SuiteSettings)
    pinned_version: int | None = None
    pinned_grading: Grading | None = value(Grading, default=None)
    """Both are set while it guards."""
    revision: int = 1
    """Grows when the threshold or the pin changes, after which earlier passes open no guard."""
    set_up_by: str = reference("member")
    key_id: str | None = None
    """With `set_up_by`, whose rights its triggers use."""
    due_at: datetime | None = Field(default=None, index=True)


class Trigger(StrEnum):
    BY_HAND = "by_hand"
    SCHEDULE = "schedule"
    PUBLISH = "publish"
    PROMOTION = "promotion"
    CHANGE = "change"


class SuiteRun(Record, table=True):
    __tablename__ = "suite_run"
    __table_args__ = (Index(None, "suite_id", "version", "id"),)

    id: str = identifier("sur")
    suite_id: str = reference("suite", ondelete="CASCADE")
    trigger: Trigger = choice(Trigger)
    requested_by: str = reference("member")
    version: int
    suite_revision: int
    threshold: Threshold = value(Threshold)
    baseline_version: int | None = None
    reference_id: str | None = None
    """The eval run in which this version last passed, if it is measured against that."""
    eval_run_id: str | None = reference("eval_run", default=None, index=True)
    """None while it is queued, and if it could not start."""
    outcome: SuiteOutcome | None = choice(SuiteOutcome, default=None)
    reasons: list[str] = data(default_factory=list)
    finished_at: datetime | None = None
