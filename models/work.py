"""The event log and the job outbox."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from models.columns import Record, big, identifier, now, reference


class Event(SQLModel, table=True):
    """Something changed. It holds ids and a kind, and never content."""

    __table_args__ = (Index(None, "topic", "sequence"),)

    sequence: int = big(primary_key=True, sa_column_kwargs={"autoincrement": False})
    organisation_id: str
    topic: str
    """The id of what subscribers watch."""
    kind: str
    subject_id: str | None = None
    """The part of the topic that changed."""
    created_at: datetime = Field(default_factory=now)


class Counter(SQLModel, table=True):
    """A number that is taken under its row's lock, and so commits in order."""

    name: str = Field(primary_key=True)
    value: int = big()


class Job(Record, table=True):
    """Work that is still to do. The row goes when the work ends."""

    __table_args__ = (UniqueConstraint("kind", "subject_id", "part"),)

    id: str = identifier("job")
    kind: str
    subject_id: str
    part: int = 0
    """Above 0 for a worker that has joined in."""
    places: int = 1
    """How many workers may be on its subject, each with a job of its own."""
    member_id: str = reference("member")
    key_id: str | None = None
    due_at: datetime = Field(default_factory=now, index=True)
    """When a worker may take it: at once if it is new, or when its lease runs out."""
    holder: str | None = None
    lease: str | None = None
    last_write: str | None = None
    """Tells its holder whether a commit whose answer was lost went through."""
    claims: int = 0
    """How often it was taken without ending, to give up on work that kills its worker."""
