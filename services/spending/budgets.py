"""Reading and changing the monthly budgets."""

from dataclasses import dataclass

from models.agents import Agent
from models.spending import Purpose
from rules.money import dollars
from rules.permissions import Permission
from services.access.audit import audit
from services.access.policy import require, require_permission, visible
from services.spending.caps import Account, Cap, assistant_key, caps_of, limits, set_limit, spent
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class MonthlyBudget:
    limit: int | None
    spent: int


def set_organisation_budget(tx: Tx, amount: int | None) -> bool:
    require_permission(tx, Permission.BUDGETS_MANAGE)
    return _change(tx, tx.organisation_id, tx.organisation_id, amount)


def set_agent_budget(tx: Tx, agent_id: str, amount: int | None) -> bool:
    require(tx, Agent, agent_id, Permission.BUDGETS_MANAGE)
    return _change(tx, agent_id, agent_id, amount)


def set_assistant_budget(tx: Tx, agent_id: str, amount: int) -> bool:
    require(tx, Agent, agent_id, Permission.EDIT)
    return _change(tx, agent_id, assistant_key(agent_id), amount)


def organisation_budget(tx: Tx) -> MonthlyBudget:
    require_permission(tx, Permission.BUDGETS_MANAGE)
    return _standing(tx, caps_of(Account(tx.organisation_id, None, Purpose.PRODUCTION)))[0]


def budgets_by_agent(tx: Tx, ids: list[str]) -> dict[str, tuple[MonthlyBudget, MonthlyBudget]]:
    """Each agent's own budget, and the assistant's for it."""
    seen = visible(tx, Agent, ids)
    accounts = (Account(tx.organisation_id, each, Purpose.IMPROVEMENT) for each in seen)
    found = _standing(tx, [cap for account in accounts for cap in caps_of(account)[1:]])
    return dict(zip(seen, zip(found[::2], found[1::2], strict=True), strict=True))


def agent_budgets(tx: Tx, agent_id: str) -> tuple[MonthlyBudget, MonthlyBudget]:
    return budgets_by_agent(tx, [require(tx, Agent, agent_id, Permission.VIEW).id])[agent_id]


def _standing(tx: Tx, caps: list[Cap]) -> list[MonthlyBudget]:
    limit, used = limits(tx, [cap.key for cap in caps]), spent(tx, caps)
    return [MonthlyBudget(limit.get(cap.key, cap.default), used[cap.key]) for cap in caps]


def _change(tx: Tx, topic: str, key: str, amount: int | None) -> bool:
    if limits(tx, [key]).get(key) == amount:
        return False
    set_limit(tx, key, amount)
    audit(tx, "budget.set", key, "no limit" if amount is None else dollars(amount))
    tx.emit(topic, "budget.set")
    return True
