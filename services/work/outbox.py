"""Jobs: written with the change that asks for them, and worked on under a lease."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, func
from sqlmodel import col, delete, select, update

from models.columns import new_id, now
from models.work import Job
from rules.errors import conflict
from services.work.holders import is_dead
from services.work.holders import this_process as this_process
from services.work.transaction import Tx

LEASE = timedelta(seconds=30)
RECOVERY_SECONDS = 5.0
"""After an outage, holders get this long to renew the leases that ran out during it."""


@dataclass(frozen=True, slots=True)
class DueJob:
    id: str
    organisation_id: str
    subject_id: str = ""


def enqueue(tx: Tx, kind: str, subject_id: str) -> None:
    """Ask for work with the caller's rights. Refused while a living process is on it."""
    if any(map(is_held, tx.db.exec(select(Job).where(_on(kind, subject_id))).all())):
        raise conflict("This is running right now. Wait for it, or cancel it.")
    withdraw(tx, kind, subject_id)
    holder = tx.store.holder
    tx.add(
        Job(
            organisation_id=tx.organisation_id,
            kind=kind,
            subject_id=subject_id,
            member_id=tx.caller.member_id,
            key_id=tx.caller.key_id,
            holder=holder,
            due_at=now() + LEASE if holder else now(),
        )
    )
    tx.should_wake = True


def withdraw(tx: Tx, kind: str, subject_id: str) -> None:
    """Drop a job. Whoever is working on it loses the lease and stops."""
    tx.db.exec(delete(Job).where(_on(kind, subject_id)))


def offer_places(tx: Tx, kind: str, subject_id: str, places: int) -> None:
    """Let workers join until so many are on it. Those who have joined stay."""
    tx.db.exec(update(Job).where(_on(kind, subject_id)).values(places=places))


def with_a_place(tx: Tx) -> list[tuple[str, str, str]]:
    """The organisation, kind and subject of work that this process could join."""
    subject = col(Job.organisation_id), col(Job.kind), col(Job.subject_id)
    mine = func.count().filter(col(Job.holder) == this_process())
    query = select(*subject).where(Job.places > 1).group_by(*subject)
    return list(tx.db.exec(query.having(func.count() < func.min(Job.places), mine == 0)))


def join(tx: Tx, kind: str, subject_id: str) -> DueJob | None:
    """A job beside the others and with their rights, set aside for this process."""
    others = tx.db.exec(select(Job).where(_on(kind, subject_id))).all()
    if not others or len(others) >= others[0].places:
        return None
    same = {"organisation_id", "kind", "subject_id", "places", "member_id", "key_id"}
    job = Job(
        **others[0].model_dump(include=same),
        part=max(other.part for other in others) + 1,
        holder=this_process(),
        due_at=now() + LEASE,
    )
    return DueJob(tx.add(job).id, job.organisation_id)


def due(tx: Tx, limit: int = 500) -> list[DueJob]:
    """Jobs that are new, or whose lease ran out."""
    query = select(Job.id, Job.organisation_id).where(Job.due_at <= now())
    return [DueJob(*row) for row in tx.db.exec(query.order_by(col(Job.due_at)).limit(limit))]


def own(tx: Tx, kind: str | None = None) -> list[DueJob]:
    """The jobs that this command created and has not begun."""
    query = select(Job.id, Job.organisation_id, Job.subject_id).where(
        Job.holder == tx.store.holder, col(Job.holder).is_not(None), col(Job.lease).is_(None)
    )
    query = query.where(Job.kind == kind) if kind else query
    return [DueJob(*row) for row in tx.db.exec(query.order_by(col(Job.id)))]


def claim(tx: Tx, job_id: str) -> Job | None:
    """Take a job's lease, or answer None if it is gone or another's."""
    job = tx.db.get(Job, job_id)
    if job is None:
        return None
    set_aside = job.lease is None and job.holder == this_process()
    if job.due_at > now() and not set_aside:
        return None
    if job.lease and time.monotonic() < tx.store.last_outage + RECOVERY_SECONDS:
        return None
    job.holder, job.lease, job.due_at = this_process(), new_id("lease"), now() + LEASE
    job.claims += 1
    return job


def renew(tx: Tx, job: Job, mark: str | None = None) -> bool:
    """Extend the lease. False if it was taken over or the job withdrawn."""
    mine = update(Job).where(col(Job.id) == job.id, col(Job.lease) == job.lease)
    mine = mine.values(last_write=mark) if mark else mine
    return tx.db.connection().execute(mine.values(due_at=now() + LEASE)).rowcount == 1


def last_write(tx: Tx, job: Job) -> str | None:
    return tx.db.exec(select(Job.last_write).where(Job.id == job.id)).first()


def hand_back(tx: Tx, job: Job) -> None:
    """Let another worker go on at once."""
    mine = update(Job).where(col(Job.id) == job.id, col(Job.lease) == job.lease)
    tx.db.exec(mine.values(due_at=now(), holder=None, lease=None, claims=0))
    tx.should_wake = True


def finish(tx: Tx, job: Job) -> bool:
    """Remove the job. False if the lease was not this writer's any more."""
    mine = delete(Job).where(col(Job.id) == job.id, col(Job.lease) == job.lease)
    return tx.db.exec(mine).rowcount == 1


def lease_left(tx: Tx, job: Job) -> timedelta | None:
    """None if the lease was taken over or the job withdrawn."""
    until = tx.db.exec(select(Job.due_at).where(Job.id == job.id, Job.lease == job.lease)).first()
    return None if until is None else until - now()


def orphans(tx: Tx) -> list[Job]:
    """Jobs whose holder is known to be dead, so that nobody need wait for the lease to end."""
    held = select(Job).where(col(Job.holder).is_not(None), Job.due_at > now())
    return [job for job in tx.db.exec(held) if job.holder and is_dead(job.holder)]


def expire(tx: Tx, job: Job) -> None:
    """End a dead holder's lease, unless another has taken the job meanwhile."""
    unchanged = update(Job).where(col(Job.id) == job.id, col(Job.holder) == job.holder)
    tx.db.exec(unchanged.values(due_at=now()))
    tx.should_wake = True


def is_held(job: Job) -> bool:
    return job.holder is not None and job.due_at > now() and not is_dead(job.holder)


def _on(kind: str, subject_id: str) -> ColumnElement[bool]:
    return (col(Job.kind) == kind) & (col(Job.subject_id) == subject_id)
