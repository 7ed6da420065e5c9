"""The upkeep of traces: ending the wait for missing spans, and forgetting what is old."""

import logging
from datetime import timedelta

from sqlmodel import col, delete, select, update

from models.columns import now
from models.traces import TraceRating, TraceSpan
from rules.errors import Refusal
from services.access.callers import identify
from services.traces.ingest import assemble_overdue
from services.traces.senders import Rejected
from services.work.areas import Wiring
from services.work.store import Store
from services.work.transaction import Tx

KEPT_FOR = timedelta(days=7)
_AT_ONCE = 2000

log = logging.getLogger("redraft.traces")


async def tend_traces(store: Store) -> None:
    for organisation_id, member_id, key_id in await store.read(None, _senders_with_overdue):
        await store.write(organisation_id, _stop_waiting, member_id, key_id)
    for table in (TraceSpan, TraceRating):
        if old := await store.read(None, _old, table):
            await store.write(None, _forget, table, old)


def _senders_with_overdue(tx: Tx) -> list[tuple[str, str, str | None]]:
    senders = select(TraceSpan.organisation_id, TraceSpan.member_id, TraceSpan.key_id)
    return list(tx.db.exec(senders.where(col(TraceSpan.due_at) <= now()).distinct()))


def _stop_waiting(tx: Tx, member_id: str, key_id: str | None) -> None:
    own = col(TraceSpan.member_id) == member_id, col(TraceSpan.key_id) == key_id
    overdue = select(TraceSpan.trace_id).where(*own, col(TraceSpan.due_at) <= now())
    trace_ids, rejected = set(tx.db.exec(overdue.limit(_AT_ONCE))), Rejected()
    waiting = update(TraceSpan).where(*own, col(TraceSpan.trace_id).in_(trace_ids))
    tx.db.exec(waiting.values(due_at=None))
    try:
        tx.act_as(identify(tx, member_id, key_id))
        assemble_overdue(tx, trace_ids, rejected)
    except Refusal as refusal:
        rejected.add(0, refusal.message)
    for reason in rejected.reasons:
        log.warning("A trace made no run", extra={"facts": {"reason": reason}})


def _old(tx: Tx, table: type[TraceSpan | TraceRating]) -> list[str]:
    query = select(table.id).where(table.created_at < now() - KEPT_FOR)
    return list(tx.db.exec(query.limit(10 * _AT_ONCE)))


def _forget(tx: Tx, table: type[TraceSpan | TraceRating], ids: list[str]) -> None:
    tx.db.exec(delete(table).where(col(table.id).in_(ids)))


WIRING = Wiring(upkeep=[tend_traces])
