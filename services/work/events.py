"""Reading the event log, and keeping it short."""

import math
from datetime import timedelta

from sqlalchemy import delete, func
from sqlmodel import col, select

from models.columns import now
from models.work import Counter, Event
from services.work.transaction import EVENT_COUNTER, Tx

KEPT_FOR = timedelta(days=7)
PRUNED_AT_ONCE = 5000


def latest_sequence(tx: Tx) -> int:
    return tx.db.exec(select(Counter.value).where(Counter.name == EVENT_COUNTER)).first() or 0


def events_after(tx: Tx, sequence: int, limit: int) -> list[Event]:
    """Events in order, unfiltered: the relay checks each subscriber's access to their topic."""
    query = select(Event).where(Event.sequence > sequence)
    return list(tx.db.exec(query.order_by(col(Event.sequence)).limit(limit)))


def missed_events(
    tx: Tx, topic: str | None, after: int, through: int, limit: int
) -> list[Event] | None:
    """The organisation's events, of one topic or all. None if some may have been pruned."""
    oldest = tx.db.exec(select(func.min(Event.sequence))).one()
    if oldest is None or after < oldest - 1:
        return None
    query = select(Event).where(
        Event.organisation_id == tx.organisation_id,
        col(Event.sequence).between(after + 1, through),
    )
    if topic is not None:
        query = query.where(Event.topic == topic)
    return list(tx.db.exec(query.order_by(col(Event.sequence)).limit(limit)))


def seconds_quiet(tx: Tx, topic: str) -> float:
    """Since the topic's latest event."""
    query = select(Event.created_at).where(Event.topic == topic)
    latest = tx.db.exec(query.order_by(col(Event.sequence).desc()).limit(1)).first()
    return (now() - latest).total_seconds() if latest else math.inf


def has_old_events(tx: Tx) -> bool:
    first = tx.db.exec(select(Event.created_at).order_by(col(Event.sequence)).limit(1)).first()
    # An hour's slack, so that a busy log is not pruned a few rows at a time.
    return first is not None and first < now() - KEPT_FOR - timedelta(hours=1)


def prune_events(tx: Tx) -> None:
    """Remove from the log's start only, so that what is left has no gap."""
    start = select(Event.sequence, Event.created_at).order_by(col(Event.sequence))
    cutoff = now() - KEPT_FOR
    old = [number for number, at in tx.db.exec(start.limit(PRUNED_AT_ONCE)) if at < cutoff]
    if old:
        tx.db.exec(delete(Event).where(col(Event.sequence) <= old[-1]))
