"""Model profiles, estimates, budgets and spending."""

from datetime import datetime
from decimal import Decimal
from typing import Any

import strawberry

from models import spending as rows
from models.agents import Agent as AgentRow
from rules.money import Price, to_usd
from schema.agents import Agent
from schema.context import Info
from schema.payloads import Payload, result
from schema.views import View, enum, extends, field, resolved
from services.spending import budgets, ledger

enum(rows.Purpose, "What money was spent on.", "SpendingPurpose")


def usd_or_none(nanos: int | None) -> Decimal | None:
    return None if nanos is None else to_usd(nanos)


@strawberry.type(description="What paid work would cost. Asking for it changes nothing.")
class Estimate:
    likely_usd: Decimal = field("What it will likely cost.")
    at_most_usd: Decimal = field("The most that it can cost. Confirm this amount to start.")
    held_out: int | None = field("For a session, the questions that its test asks.", default=None)
    budget_note: str | None = field(
        "For a session, what happens if this costs more than its budget leaves. Null if it cannot.",
        default=None,
    )

    @staticmethod
    def of_step(price: Price, held_out: int, budget_note: str | None) -> "Estimate":
        return Estimate(**Estimate.amounts(price), held_out=held_out, budget_note=budget_note)

    @staticmethod
    def amounts(price: Price) -> dict[str, Any]:
        return {"likely_usd": to_usd(price.likely), "at_most_usd": to_usd(price.at_most)}


@strawberry.type(description="A provider's model, under the name that specs use.")
class ModelProfile(View[rows.ModelProfile]):
    name: str = field("What specs and datasets call it.")
    provider: str = field("A provider of pydantic-ai, or `local`.")
    model: str = field("The provider's name for the model.")
    base_url: str | None = field("The server, if it is not the provider's own.")
    context_tokens: int | None = field("The size of its context, if it was given.")

    @resolved("Whether a key is stored. The key itself cannot be read.")
    def has_api_key(self) -> bool:
        return self.row.sealed_key is not None

    @resolved("USD per million input tokens, if it was given.")
    def input_price(self) -> Decimal | None:
        return usd_or_none(self.row.input_price)

    @resolved("USD per million output tokens, if it was given.")
    def output_price(self) -> Decimal | None:
        return usd_or_none(self.row.output_price)


@strawberry.input(description="A model profile, whole.")
class ModelProfileInput:
    provider: str = field("A provider of pydantic-ai, or `local`.")
    model: str = field("The provider's name for the model.")
    base_url: str | None = field("An OpenAI-compatible server.", default=None)
    api_key: str | None = field(
        "Left out, the stored key stays. Empty, it is removed.", default=None
    )
    input_price: Decimal | None = field("USD per million input tokens.", default=None)
    output_price: Decimal | None = field("USD per million output tokens.", default=None)
    context_tokens: int | None = field("The size of its context.", default=None)


@strawberry.type(description="The result of a change to a model profile.")
class ModelProfilePayload(Payload):
    model_profile: ModelProfile | None = result("The profile.")


@strawberry.type(description="A cap on one calendar month, in UTC.")
class MonthlyBudget(View[budgets.MonthlyBudget]):
    @resolved("The limit, if there is one.")
    def limit_usd(self) -> Decimal | None:
        return usd_or_none(self.row.limit)

    @resolved("What was spent this month.")
    def spent_usd(self) -> Decimal:
        return to_usd(self.row.spent)


@strawberry.type(description="The result of a change to a budget.")
class BudgetPayload(Payload):
    budget: MonthlyBudget | None = result("The budget.")


@strawberry.type(description="What was spent for one purpose.")
class Spending(View[ledger.Spending]):
    purpose: rows.Purpose = field("The purpose.")
    calls: int = field("The number of model calls.")

    @resolved("The amount.")
    def usd(self) -> Decimal:
        return to_usd(self.row.amount)

    @resolved("The part of it for calls of unknown outcome, at their worst.")
    def unknown_usd(self) -> Decimal:
        return to_usd(self.row.unknown_amount)


async def spending_of(info: Info, since: datetime | None, agent_id: str | None) -> list[Spending]:
    return [Spending.of(x) for x in await info.context.read(ledger.spending_since, since, agent_id)]


async def _budgets_of(info: Info, agent_id: str) -> tuple[budgets.MonthlyBudget, ...]:
    """Asking for one that the batch left out gives the refusal."""
    found = await info.context.find(budgets.budgets_by_agent, agent_id)
    return found or await info.context.read(budgets.agent_budgets, agent_id)


@extends(Agent)
class AgentSpending(View[AgentRow]):
    @resolved("The cap on all that is spent on this agent.")
    async def budget(self, info: Info) -> MonthlyBudget:
        return MonthlyBudget.of((await _budgets_of(info, self.row.id))[0])

    @resolved("The cap on what helpers spend on this agent.")
    async def assistant_budget(self, info: Info) -> MonthlyBudget:
        return MonthlyBudget.of((await _budgets_of(info, self.row.id))[1])

    @resolved("Spending by purpose: this month's, or since a moment.")
    async def spending(self, info: Info, since: datetime | None = None) -> list[Spending]:
        return await spending_of(info, since, self.row.id)
