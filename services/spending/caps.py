"""The limits that spending counts against, and how much room they leave."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, delete, select

from models.columns import now
from models.spending import Budget, Charge, Purpose, Reservation, Tally
from rules.errors import ErrorCode, Refusal
from rules.money import NANOS_PER_USD, Price, dollars
from services.work.transaction import Tx

ASSISTANT_DEFAULT = 5 * NANOS_PER_USD
WHOLE_LIFE = ""


@dataclass(frozen=True, slots=True)
class Account:
    """What some work's calls are booked to."""

    organisation_id: str
    agent_id: str | None
    purpose: Purpose
    work_id: str = ""
    budget_id: str = ""

    @staticmethod
    def of(charge: Charge) -> "Account":
        return Account(
            charge.organisation_id,
            charge.agent_id,
            charge.purpose,
            charge.work_id,
            charge.budget_id,
        )


@dataclass(frozen=True, slots=True)
class Cap:
    key: str
    period: str
    name: str
    default: int | None = None


@dataclass(frozen=True, slots=True)
class Room:
    """What one cap leaves: `left` once calls in flight cost nothing, `free` if they cost most."""

    cap: Cap
    left: int
    free: int


def assistant_key(agent_id: str) -> str:
    return f"{agent_id}:assistant"


def caps_of(account: Account, moment: datetime | None = None) -> list[Cap]:
    month = f"{moment or now():%Y-%m}"
    caps = [Cap(account.organisation_id, month, "the organisation's monthly budget")]
    if account.agent_id:
        caps.append(Cap(account.agent_id, month, "the agent's monthly budget"))
        if account.purpose is Purpose.IMPROVEMENT:
            name = "the assistant's monthly budget for this agent"
            caps.append(Cap(assistant_key(account.agent_id), month, name, ASSISTANT_DEFAULT))
    if account.budget_id:
        caps.append(Cap(account.budget_id, WHOLE_LIFE, "the budget for this work"))
    return caps


def set_limit(tx: Tx, key: str, amount: int | None) -> None:
    if amount is None:
        tx.db.exec(delete(Budget).where(col(Budget.cap) == key))
    else:
        tx.upsert(Budget, [{"cap": key, "amount": amount}])


def allow_more(tx: Tx, budget_id: str, amount: int) -> None:
    set_limit(tx, budget_id, spent_on(tx, [budget_id])[budget_id] + amount)


def limits(tx: Tx, keys: list[str]) -> dict[str, int]:
    return dict(
        tx.db.exec(select(Budget.cap, Budget.amount).where(col(Budget.cap).in_(keys))).all()
    )


def spent(tx: Tx, caps: list[Cap]) -> dict[str, int]:
    query = select(Tally.cap, Tally.spent).where(
        col(Tally.cap).in_([cap.key for cap in caps]),
        col(Tally.period).in_({cap.period for cap in caps}),
    )
    return {cap.key: 0 for cap in caps} | dict(tx.db.exec(query).all())


def spent_on(tx: Tx, budget_ids: list[str]) -> dict[str, int]:
    """What pieces of work have cost so far, their steps included."""
    return spent(tx, [Cap(key, WHOLE_LIFE, "") for key in budget_ids])


def rooms(tx: Tx, account: Account, besides: str | None = None) -> list[Room]:
    """The room under each cap that has a limit. The reservation `besides` is not counted."""
    caps = caps_of(account)
    limit = {c.key: c.default for c in caps if c.default is not None}
    limit |= limits(tx, [cap.key for cap in caps])
    if not limit:
        return []
    used, held = spent(tx, caps), _held(tx, account.organisation_id, besides)
    left = {key: amount - used[key] for key, amount in limit.items()}
    return [Room(c, left[c.key], left[c.key] - held.get(c.key, 0)) for c in caps if c.key in left]


def require_room(tx: Tx, account: Account, likely: int) -> None:
    """Refuse work whose likely cost does not fit."""
    for room in rooms(tx, account):
        require_fit(likely, room.left, room.cap.name)


def require_fit(likely: int, left: int, name: str) -> None:
    if likely > max(left, 0):
        raise Refusal(
            ErrorCode.OVER_BUDGET,
            f"This will likely cost {dollars(likely)}, and {name} leaves {dollars(max(left, 0))}.",
        )


def require_confirmed(price: Price, confirmed: int) -> None:
    """Refuse work that can cost more than the estimate that the person saw."""
    if price.at_most > confirmed:
        raise Refusal(
            ErrorCode.PRICE_MOVED,
            f"This can now cost up to {dollars(price.at_most)}, and {dollars(confirmed)} was "
            "confirmed. Confirm the new estimate.",
            ["confirmedUsd"],
        )


def _held(tx: Tx, organisation_id: str, besides: str | None) -> dict[str, int]:
    held: dict[str, int] = {}
    query = select(Reservation).where(
        Reservation.organisation_id == organisation_id, Reservation.amount > 0
    )
    for reservation in tx.db.exec(query):
        if reservation.id != besides:
            for cap in caps_of(Account.of(reservation)):
                held[cap.key] = held.get(cap.key, 0) + reservation.amount
    return held
