"""How the workers that share an eval run have divided it."""

from sqlmodel import Field, SQLModel

from models.columns import choice, data, reference, text
from rules.progress import WorkStatus


class Division(SQLModel, table=True):
    """It means something only while the run has a share."""

    __tablename__ = "eval_division"

    eval_run_id: str = reference("eval_run", primary_key=True, ondelete="CASCADE")
    positions: int
    dealt: int = 0
    """The positions below this are in some share, or were in one that has ended."""
    ending: WorkStatus | None = choice(WorkStatus, default=None)
    """Set by a share that cannot go on, for the last one to give to the run."""
    reason: str | None = text(default=None)


class Share(SQLModel, table=True):
    """One job's part of a run. It goes with the job to whoever takes that over."""

    __tablename__ = "eval_share"

    job_id: str = reference("job", primary_key=True, ondelete="CASCADE")
    eval_run_id: str = Field(index=True)
    calls: int = 0
    """The most calls that it can have in flight. All add up to the run's concurrency at most."""
    spans: list[list[int]] = data(default_factory=list)
    """Each position from which it has cases, with the one before which they end."""
