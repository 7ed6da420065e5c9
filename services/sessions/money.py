"""A session's budget: what it has paid for, and whether more fits."""

from sqlmodel import col, select

from models.sessions import Expense, ImprovementSession, SessionCharge
from rules.money import Price, dollars
from services.spending import caps
from services.work.transaction import Tx


def charges_by_session(tx: Tx, ids: list[str]) -> dict[str, list[tuple[SessionCharge, int]]]:
    """Each piece of work with its cost, for sessions that the caller was allowed to read."""
    query = select(SessionCharge).where(col(SessionCharge.session_id).in_(ids))
    charges = tx.db.exec(query.order_by(col(SessionCharge.created_at))).all()
    spent = caps.spent_on(tx, [charge.budget_id for charge in charges])
    found: dict[str, list[tuple[SessionCharge, int]]] = {session_id: [] for session_id in ids}
    for charge in charges:
        found[charge.session_id].append((charge, spent[charge.budget_id]))
    return found


def spent_by(tx: Tx, session: ImprovementSession) -> int:
    return sum(cost for _, cost in charges_by_session(tx, [session.id])[session.id])


def left_of(tx: Tx, session: ImprovementSession, budget: int | None = None) -> int:
    return max(0, (session.budget if budget is None else budget) - spent_by(tx, session))


def rest_of(tx: Tx, budget_id: str) -> Price:
    """What a piece of work has not yet spent of its price."""
    spent, most = caps.spent_on(tx, [budget_id])[budget_id], caps.limits(tx, [budget_id])[budget_id]
    likely = tx.db.get_one(SessionCharge, budget_id).likely
    return Price(likely=max(0, min(likely, most) - spent), at_most=max(0, most - spent))


def allow(
    tx: Tx, session: ImprovementSession, price: Price, confirmed: int, budget: int | None
) -> Price:
    """Set the session's `budget`, and refuse a price that was not confirmed or does not fit it.

    Answers what the work may cost.
    """
    session.budget = session.budget if budget is None else budget
    left = left_of(tx, session)
    caps.require_confirmed(price, confirmed)
    caps.require_fit(price.likely, left, "the session's budget")
    most = min(price.at_most, left) if session.firm_budget else price.at_most
    return Price(likely=price.likely, at_most=most)


def budget_note(
    tx: Tx, session: ImprovementSession, price: Price, budget: int | None = None
) -> str | None:
    """Explains a step whose most is above what is left, since only its likely cost must fit."""
    left = left_of(tx, session, budget)
    if price.at_most <= left:
        return None
    leaves = f"the {dollars(left)} that the session's budget leaves"
    if price.likely > left:
        return f"This will likely cost more than {leaves}, and starts only if that is raised."
    outcome = "stops there" if session.firm_budget else "may finish, within the monthly budgets"
    return (
        f"If every reply ran to its limits, this would cost {dollars(price.at_most)}, which is "
        f"more than {leaves}. A step that has begun {outcome}."
    )


def charge(
    tx: Tx,
    session: ImprovementSession,
    expense: Expense,
    budget_id: str,
    price: Price,
    attempt: int,
) -> None:
    """Work that goes on under the same `budget_id` may spend `price` beyond what it has."""
    caps.allow_more(tx, budget_id, price.at_most)
    entry = tx.db.get(SessionCharge, budget_id) or SessionCharge(
        budget_id=budget_id, session_id=session.id, attempt=attempt, expense=expense
    )
    entry.confirmed_by, entry.likely = tx.caller.member_id, price.likely
    tx.add(entry)
