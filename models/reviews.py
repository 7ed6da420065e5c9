"""What people made of graded answers."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from models.columns import Record, choice, identifier, reference, text
from rules.scores import TryStatus


class ReviewReason(StrEnum):
    REGRESSION = "regression"
    SENT = "sent"


class ReviewState(StrEnum):
    OPEN = "open"
    SETTLED = "settled"
    OBSOLETE = "obsolete"
    """A changed grade means that it is no regression any more."""


class Remark(Record):
    """Something said about one case of an eval run."""

    dataset_id: str = reference("dataset")
    agent_id: str | None = reference("agent", default=None)
    case_id: str = reference("dataset_case", index=True)
    eval_run_id: str = reference("eval_run")
    position: int
    note: str | None = text(default=None)


class HumanGrade(Remark, table=True):
    """It confirms the grade of an answer, or overturns it, in every run that shows that answer."""

    __tablename__ = "human_grade"
    __table_args__ = (Index(None, "dataset_id", "id"),)

    id: str = identifier("grd")
    answer: str = Field(unique=True)
    """The id of the answer's run, or the place of a try that has none."""
    status: TryStatus = choice(TryStatus)
    judge_said: TryStatus | None = choice(TryStatus, default=None)
    """Set if the judge's grade decided the try."""
    graded_by: str = reference("member")


class ReviewItem(Remark, table=True):
    __tablename__ = "review_item"
    __table_args__ = (
        UniqueConstraint("eval_run_id", "position"),
        Index(None, "dataset_id", "state", "id"),
    )

    id: str = identifier("rvw")
    reason: ReviewReason = choice(ReviewReason)
    state: ReviewState = choice(ReviewState, default=ReviewState.OPEN)
    settled_by: str | None = reference("member", default=None)
    settled_at: datetime | None = None
