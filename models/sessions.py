"""Improvement sessions and their attempts."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, column
from sqlmodel import Field, SQLModel

from models.columns import (
    Record,
    big,
    choice,
    data,
    identifier,
    now,
    reference,
    text,
    value,
    values,
)
from rules.changes.kinds import StoredChange
from rules.comparison import Verdict
from rules.results import Grading
from rules.sessions.transitions import START, Reason, State, Status, Step
from rules.spec import Spec

_OPEN = column("finished_at").is_(None)


class ImprovementSession(Record, table=True):
    """Its pinned conversations are the sources of its id."""

    __tablename__ = "improvement_session"
    __table_args__ = (
        Index(None, "agent_id", "id"),
        Index(
            "ix_one_open_session",
            "agent_id",
            unique=True,
            sqlite_where=_OPEN,
            postgresql_where=_OPEN,
        ),
    )

    id: str = identifier("ses")
    agent_id: str = reference("agent")
    status: Status = choice(Status, default=START.status)
    step: Step = choice(Step, default=START.step)
    reason: Reason | None = choice(Reason, default=None)
    detail: str | None = text(default=None)
    budget: int = big()
    firm_budget: bool = False
    """A step stops at the budget, where otherwise one that began may finish."""

    base: Spec = value(Spec)
    base_version_id: str | None = None
    dataset_id: str = reference("dataset")
    dataset_version: int
    suite_id: str | None = None
    grading: Grading = value(Grading)
    share: float
    conversations_available: int

    created_by: str = reference("member")
    acting_member_id: str = reference("member")
    """Who ran the last step, with whose rights the work goes on."""
    acting_key_id: str | None = None
    training_run_id: str | None = reference("eval_run", default=None)
    sorted: bool = False
    """Whether the answers have been sorted by cause."""
    sorting_problem: str | None = text(default=None)
    attempt: int = 1
    selected_attempt: int | None = None
    decided_by: str | None = reference("member", default=None)
    version_id: str | None = reference("agent_version", default=None)
    active_at: datetime = Field(default_factory=now)
    finished_at: datetime | None = None

    @property
    def state(self) -> State:
        return State(self.status, self.step)


class Attempt(Record, table=True):
    __tablename__ = "session_attempt"

    id: str = identifier("att")
    session_id: str = reference("improvement_session", index=True)
    number: int
    note: str = text(default="")
    held_out: list[str] = data()
    unread: list[str] = data()
    request_id: str | None = reference("helper_request", default=None)
    selected: list[str] = data(default_factory=list)
    """The suggestions to test."""
    tested: tuple[StoredChange, ...] = values(StoredChange)
    """Their wording in the test."""
    tested_by: str | None = reference("member", default=None)
    test_run_id: str | None = reference("eval_run", default=None)
    first_test_run_id: str | None = reference("eval_run", default=None)
    """The inconclusive test that `test_run_id` repeats."""
    verdict: Verdict | None = choice(Verdict, default=None)
    ended: bool = False
    attribution: dict[str, str] = data(default_factory=dict)
    """For each tested suggestion, the eval run that measured it alone.

    A run that was replaced stays under its own id, so that erasure finds it.
    """


class Expense(StrEnum):
    UNDERSTAND = "understand"
    CHANGES = "changes"
    TEST = "test"
    ATTRIBUTION = "attribution"
    KNOWLEDGE = "knowledge"


class SessionCharge(SQLModel, table=True):
    """A piece of work that a session pays for, with who confirmed it."""

    __tablename__ = "session_charge"

    budget_id: str = Field(primary_key=True)
    session_id: str = reference("improvement_session", index=True)
    attempt: int
    expense: Expense = choice(Expense)
    likely: int = big(default=0)
    """What it was expected to cost."""
    confirmed_by: str = reference("member")
    created_at: datetime = Field(default_factory=now)
