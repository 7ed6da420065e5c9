"""One transaction of a meter: book what ended, and reserve for what waits."""

from bisect import bisect_right
from dataclasses import asdict, dataclass, field
from itertools import accumulate

from sqlmodel import col, delete, select

from models.columns import now
from models.spending import LedgerEntry, Reservation
from rules.money import dollars
from services.spending import ledger
from services.spending.caps import Account, rooms
from services.work.outbox import LEASE
from services.work.transaction import Tx


@dataclass(slots=True)
class Batch:
    number: int
    lines: list[ledger.Line]
    calls_in_flight: int
    held: int
    """The worst case of the calls in flight."""
    wanted: list[int] = field(default_factory=list)
    """The worst case of each call that waits, in order."""
    last: bool = False
    unpriced: str | None = None
    """Why no cap can be kept."""


@dataclass(frozen=True, slots=True)
class Grant:
    calls: int
    """How many of the waiting calls may start."""
    exhausted: str | None = None
    """Why the next one never will."""


def is_stored(tx: Tx, reservation_id: str, batch: Batch) -> bool:
    """Whether a commit whose answer was lost went through. Reopens a written-off reservation."""
    number = tx.db.exec(select(Reservation.batch).where(Reservation.id == reservation_id)).first()
    if number is not None:
        return number == batch.number
    ledger.take_back_write_off(tx, reservation_id)
    return bool(batch.lines) and tx.db.get(LedgerEntry, batch.lines[0].id) is not None


def reserve(
    tx: Tx, account: Account, reservation_id: str, batch: Batch, lease: str | None
) -> Grant:
    """Hold the worst case of as many waiting calls as every cap allows."""
    if batch.last:
        tx.db.exec(delete(Reservation).where(col(Reservation.id) == reservation_id))
        return Grant(0)
    grant = (
        _grant(tx, account, reservation_id, batch)
        if any(batch.wanted) or (batch.wanted and batch.unpriced)
        else Grant(len(batch.wanted))
    )
    reservation = {
        "id": reservation_id,
        "created_at": now(),
        "expires_at": now() + LEASE,
        "lease": lease,
        "batch": batch.number,
        "calls": batch.calls_in_flight + grant.calls,
        "amount": batch.held + sum(batch.wanted[: grant.calls]),
    }
    tx.upsert(Reservation, [reservation | asdict(account)])
    return grant


def _grant(tx: Tx, account: Account, reservation_id: str, batch: Batch) -> Grant:
    limited = rooms(tx, account, besides=reservation_id)
    if not limited:
        return Grant(len(batch.wanted))
    if batch.unpriced:
        return Grant(0, batch.unpriced)
    free = min(room.free for room in limited) - batch.held
    granted = bisect_right(list(accumulate(batch.wanted)), max(free, 0))
    if granted == len(batch.wanted):
        return Grant(granted)
    amount = batch.wanted[granted]
    tightest = min(limited, key=lambda room: room.left)
    if granted or batch.calls_in_flight or amount <= tightest.left:
        # Calls in flight usually cost less than they hold, and a dead writer's must not block us.
        ledger.write_off(
            tx, (col(Reservation.expires_at) < now()) & (Reservation.id != reservation_id)
        )
        return Grant(granted)
    left = dollars(max(tightest.left, 0))
    return Grant(
        0, f"The next call can cost {dollars(amount)}, and {tightest.cap.name} leaves {left}."
    )
