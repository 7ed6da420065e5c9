"""Evaluations: the eval runs that one selector starts, and their report."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field

from models.columns import Record, choice, identifier, now, reference, text, value
from rules.progress import WorkStatus
from rules.reports import EvalType, Totals


class Evaluation(Record, table=True):
    """Its eval runs name it as their parent, and go one after another."""

    __table_args__ = (Index(None, "organisation_id", "type", "id"),)

    id: str = identifier("evn")
    type: EvalType = choice(EvalType)
    scope: str | None = text(default=None)
    genre: str | None = text(default=None)
    case_key: str | None = text(default=None)
    requested_by: str = reference("member")
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    began_at: datetime = Field(default_factory=now)
    """When it was last started or resumed."""
    writes_report: bool = True
    has_report: bool = False
    """Whether the history holds its file."""
    totals: Totals | None = value(Totals, default=None)
