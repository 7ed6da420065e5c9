"""Deleting runs, and the retention period that does so by age."""

from datetime import timedelta

from sqlmodel import col, select

from models.access import Organisation
from models.agents import Agent
from models.body_proposals import BodyRequest
from models.chats import Approval
from models.columns import first_id_at, now
from models.notifications import Notification
from models.runs import Rating, Run
from models.sessions import ImprovementSession
from models.suggestions import HelperRequest, Quote, Source
from models.traces import TraceRating, TraceSpan
from models.work import Job
from rules.conversation import RunSource
from rules.errors import invalid
from rules.evidence import Evidence, Signal
from services.access.audit import audit
from services.access.members import require_manager
from services.access.organisations import own_organisation
from services.erasure.rows import ERASED, drop, having, overwrite
from services.erasure.trails import leave_trails
from services.work.store import Store
from services.work.transaction import Tx

MAX_DAYS = 36_500
BATCH = 1000
BATCHES_AT_A_TIME = 10
_ACTIVITY = (RunSource.PRODUCTION, RunSource.TEST, RunSource.DELEGATE)
_EXPIRED = Evidence(label=ERASED, signal=Signal.RATED_UP, question=ERASED)


def delete_runs(tx: Tx, run_ids: set[str]) -> None:
    """Searches, gaps, notes, approvals and open transcripts go with them. The ledger stays."""
    for agent_id in set(having(tx, Run.agent_id, Run.id, run_ids)):
        tx.emit(agent_id, "runs.deleted")
    for run_id in having(tx, Job.subject_id, Job.subject_id, run_ids):
        tx.emit(run_id, "run.deleted")
    here = Notification.organisation_id == tx.organisation_id
    drop(tx, Notification.subject_id, having(tx, Approval.id, Approval.run_id, run_ids), here)
    # The spans of a trace that an app also recorded as a run are linked to none.
    traces = having(tx, Run.trace_id, Run.id, run_ids, col(Run.trace_id).is_not(None))
    delete_traces(tx, {*traces, *having(tx, TraceSpan.trace_id, TraceSpan.run_id, run_ids)})
    for column in (Job.subject_id, TraceRating.run_id, Quote.run_id, Rating.run_id, Run.id):
        drop(tx, column, run_ids)


def delete_traces(tx: Tx, trace_ids: set[str]) -> None:
    for table in (TraceSpan, TraceRating):
        drop(tx, table.trace_id, trace_ids, table.organisation_id == tx.organisation_id)


def set_retention(tx: Tx, days: int | None) -> Organisation:
    """None keeps activity for ever."""
    require_manager(tx)
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise invalid(f"A retention period has 1 to {MAX_DAYS:,} days.", "days")
    organisation = own_organisation(tx)
    organisation.retention_days = days
    audit(tx, "retention.set", organisation.id, f"{days} days" if days else "for ever")
    tx.emit(organisation.id, "retention.set")
    return organisation


async def apply_retention(store: Store) -> None:
    """In short transactions, so that no other write waits long."""
    for organisation_id in await store.read(None, _with_retention):
        for _ in range(BATCHES_AT_A_TIME):
            if not await store.read(organisation_id, _expired):
                break
            await store.write(organisation_id, _expire)


def _with_retention(tx: Tx) -> list[str]:
    limited = col(Organisation.retention_days).is_not(None)
    return list(tx.db.exec(select(Organisation.id).where(limited)))


def _expired(tx: Tx) -> set[str]:
    """A run stays while unfinished work reads it."""
    days = tx.db.get_one(Organisation, tx.organisation_id).retention_days
    if days is None:
        return set()
    agents = select(Agent.id).where(Agent.organisation_id == tx.organisation_id)
    query = select(Run.id).where(
        col(Run.agent_id).in_(agents),
        col(Run.source).in_(_ACTIVITY),
        Run.id < first_id_at("run", now() - timedelta(days)),
    )
    for table in (ImprovementSession, HelperRequest, BodyRequest):
        readers = select(Source.run_id).join(table, col(table.id) == Source.derived_id)
        in_use = readers.where(Source.run_id == Run.id, col(table.finished_at).is_(None))
        query = query.where(~in_use.exists())
    return set(tx.db.exec(query.limit(BATCH)))


def _expire(tx: Tx) -> None:
    """Sources keep their fingerprints, or a change could be measured on what it was read from."""
    run_ids = _expired(tx)
    leave_trails(tx, run_ids)
    overwrite(tx, Source.run_id, run_ids, evidence=_EXPIRED)
    delete_runs(tx, run_ids)
