"""Reading the event log."""

from sqlmodel import col, select

from models.work import Counter, Event
from services.work.transaction import EVENT_COUNTER, Tx


def latest_sequence(tx: Tx) -> int:
    return tx.db.exec(select(Counter.value).where(Counter.name == EVENT_COUNTER)).first() or 0


def events_after(tx: Tx, sequence: int, limit: int, topic: str | None = None) -> list[Event]:
    """Events in order, unfiltered: the relay checks each subscriber's access to their topic."""
    query = select(Event).where(Event.sequence > sequence)
    if topic is not None:
        query = query.where(Event.topic == topic)
    return list(tx.db.exec(query.order_by(col(Event.sequence)).limit(limit)))
