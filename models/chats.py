"""What runs need while they are under way, and what they leave for later ones."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index
from sqlmodel import SQLModel

from models.columns import Record, choice, data, identifier, reference, text, value
from rules.spec import Spec


class OpenRun(SQLModel, table=True):
    """All that any process needs to carry an unfinished run on. It goes when the run ends."""

    __tablename__ = "open_run"

    run_id: str = reference("run", primary_key=True, ondelete="CASCADE")
    member_id: str = reference("member")
    key_id: str | None = None
    spec: Spec = value(Spec)
    remembers: str | None = text(default=None)
    """Whose notes the memory holds, if anyone's."""
    transcript: dict[str, Any] = data()


class ApprovalState(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    DENIED = "denied"
    WITHDRAWN = "withdrawn"


class Approval(Record, table=True):
    """A tool call that a person must allow. Its id is the call's."""

    __table_args__ = (Index(None, "organisation_id", "state", "id"),)

    id: str = identifier("call")
    run_id: str = reference("run", index=True, ondelete="CASCADE")
    agent_id: str = reference("agent")
    tool: str = text()
    """The tool's key."""
    arguments: dict[str, Any] = data()
    state: ApprovalState = choice(ApprovalState, default=ApprovalState.WAITING)
    decided_by: str | None = None
    decided_at: datetime | None = None
    note: str | None = text(default=None)


class Note(Record, table=True):
    """What an agent remembers about one user."""

    __table_args__ = (Index(None, "agent_id", "subject", "id"),)

    id: str = identifier("note")
    agent_id: str = reference("agent")
    run_id: str = reference("run", index=True, ondelete="CASCADE")
    subject: str = text()
    content: str = text()
