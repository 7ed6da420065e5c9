"""Booking what was spent, and reporting it."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, func
from sqlmodel import col, select

from models.agents import Agent
from models.columns import new_id, now
from models.spending import LedgerEntry, Purpose, Reservation, Tally
from models.tallies import LedgerTally
from models.work import Job
from rules.errors import invalid
from rules.permissions import Permission
from services.access.policy import require, require_permission
from services.spending.caps import Account, caps_of, spent
from services.work.transaction import Tx

_EARLIEST, _LATEST = datetime(1000, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)


@dataclass(slots=True)
class Line:
    """Calls to one model, added up."""

    model: str
    unknown: bool
    calls: int = 0
    amount: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    id: str = field(default_factory=lambda: new_id("led"))


@dataclass(frozen=True, slots=True)
class Spending:
    purpose: Purpose
    amount: int
    calls: int
    unknown_amount: int


def book(tx: Tx, account: Account, lines: list[Line]) -> None:
    shared = {**asdict(account), "created_at": now(), "reported": False}
    tx.insert(LedgerEntry, (shared | asdict(line) for line in lines))
    _count(tx, account, sum(line.amount for line in lines), now())


def write_off(tx: Tx, which: ColumnElement[bool]) -> None:
    """Charge reservations whose writer is gone: nobody will learn what those calls cost."""
    here = Reservation.organisation_id == tx.organisation_id
    for lost in tx.db.exec(select(Reservation).where(here, which)).all():
        if lost.calls:
            line = Line("", unknown=True, calls=lost.calls, amount=lost.amount, id=lost.id)
            book(tx, Account.of(lost), [line])
        tx.db.delete(lost)


def write_off_abandoned(tx: Tx, work_id: str) -> None:
    """Those of one piece of work whose writer has lost its lease."""
    leased = select(Job.id).where(Job.lease == Reservation.lease).exists()
    write_off(tx, (col(Reservation.work_id) == work_id) & ~leased)


def write_off_expired(tx: Tx) -> None:
    write_off(tx, col(Reservation.expires_at) < now())


def organisations_with_expired(tx: Tx) -> list[str]:
    query = select(Reservation.organisation_id).where(Reservation.expires_at < now()).distinct()
    return list(tx.db.exec(query))


def take_back_write_off(tx: Tx, reservation_id: str) -> None:
    """The writer was only slow, and will report what its calls really cost."""
    if entry := tx.db.get(LedgerEntry, reservation_id):
        _count(tx, Account.of(entry), -entry.amount, entry.created_at)
        tx.db.delete(entry)


def cost_of(tx: Tx, work_ids: list[str]) -> dict[str, int]:
    """What pieces of work, which the caller was already allowed to read, cost by themselves."""
    query = select(LedgerEntry.work_id, func.sum(LedgerEntry.amount))
    rows = tx.db.exec(query.where(col(LedgerEntry.work_id).in_(work_ids)).group_by("work_id"))
    return dict.fromkeys(work_ids, 0) | {work: int(amount) for work, amount in rows}


def spending_since(tx: Tx, since: datetime | None, agent_id: str | None) -> list[Spending]:
    """An agent's or the organisation's spending for each purpose, by default this month's."""
    since = since or now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    if since.tzinfo is None:
        raise invalid("Give the moment with its time zone.", "since")
    if agent_id is None:
        require_permission(tx, Permission.BUDGETS_MANAGE)
    else:
        require(tx, Agent, agent_id, Permission.VIEW)
    since = min(max(since, _EARLIEST), _LATEST).astimezone(UTC)
    midnight = since + (datetime.combine(since, time(), UTC) - since) % timedelta(days=1)
    rows = _sums(tx, LedgerTally, agent_id, LedgerTally.day >= f"{midnight:%Y-%m-%d}")
    if since < midnight:
        begun = LedgerEntry.created_at >= since, LedgerEntry.created_at < midnight
        rows += _sums(tx, LedgerEntry, agent_id, *begun)
    return [
        Spending(each, *(sum(int(r[n] or 0) for r in rows if r[0] is each) for n in (1, 2, 3)))
        for each in Purpose
    ]


def _sums(tx: Tx, table: Any, agent_id: str | None, *when: Any) -> list[Any]:
    """Each purpose with its amount, its calls and its unknown amount."""
    amount = func.sum(table.amount)
    query = select(table.purpose, amount, func.sum(table.calls), amount.filter(table.unknown))
    own = (
        table.organisation_id == tx.organisation_id,
        agent_id is None or table.agent_id == agent_id,
    )
    return list(tx.db.exec(query.where(*own, *when).group_by(table.purpose)))


def _count(tx: Tx, account: Account, amount: int, moment: datetime) -> None:
    if amount:
        caps = caps_of(account, moment)
        used = spent(tx, caps)
        rows = [{"cap": c.key, "period": c.period, "spent": used[c.key] + amount} for c in caps]
        tx.upsert(Tally, rows)
