"""How much work the whole installation has in hand."""

from dataclasses import dataclass

from sqlalchemy import func
from sqlmodel import col, select

from models.columns import now
from models.work import Job
from services.work.events import latest_sequence
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Backlog:
    running: int
    waiting: int
    longest_wait: float
    """Seconds. It grows when no worker is running, or every worker is full."""
    events: int


def backlog(tx: Tx) -> Backlog:
    moment = now()
    held = select(func.count()).where(Job.due_at > moment, col(Job.holder).is_not(None))
    due = select(func.count(), func.min(Job.due_at)).where(Job.due_at <= moment)
    waiting, oldest = tx.db.exec(due).one()
    wait = (moment - oldest).total_seconds() if oldest else 0.0
    return Backlog(tx.db.exec(held).one(), waiting, wait, latest_sequence(tx))
