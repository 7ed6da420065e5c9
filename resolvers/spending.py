"""Model profiles and budgets."""

from datetime import datetime
from decimal import Decimal

import strawberry
from strawberry import ID

from rules.errors import invalid
from rules.money import nanos_or_none, to_nanos
from rules.project import ModelEntry
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.spending import (
    BudgetPayload,
    ModelProfile,
    ModelProfileInput,
    ModelProfilePayload,
    MonthlyBudget,
    Spending,
    spending_of,
)
from schema.views import given, resolved
from services.spending import budgets, profiles


@strawberry.type
class Queries:
    @resolved("The organisation's model profiles, by name.")
    async def model_profiles(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[ModelProfile]:
        return await connect(info, ModelProfile.of, profiles.list_profiles, first, after)

    @resolved("The organisation's cap. Needs `budgets:manage`.")
    async def budget(self, info: Info) -> MonthlyBudget | None:
        return MonthlyBudget.of(await info.context.read(budgets.organisation_budget))

    @resolved("Spending by purpose: this month's, or since a moment.")
    async def spending(self, info: Info, since: datetime | None = None) -> list[Spending] | None:
        return await spending_of(info, since, None)


@strawberry.type
class Mutations:
    @mutation("Create or replace a model profile. A new address needs the key again.")
    async def model_profile_save(
        self, info: Info, name: str, profile: ModelProfileInput
    ) -> ModelProfilePayload:
        await info.context.write(profiles.save_profile, name, ModelEntry.parse(given(profile)))
        saved = await info.context.read(profiles.profile_named, name)
        return ModelProfilePayload(model_profile=ModelProfile.of(saved))

    @mutation("Delete a model profile with its key. A `CONFLICT` while anything uses it.")
    async def model_profile_delete(self, info: Info, name: str) -> ModelProfilePayload:
        await info.context.write(profiles.delete_profile, name)
        return ModelProfilePayload()

    @mutation("Set the monthly cap of an agent, or else of the organisation. Null removes it.")
    async def budget_set(
        self, info: Info, usd: Decimal | None = strawberry.UNSET, agent: ID | None = None
    ) -> BudgetPayload:
        if usd is strawberry.UNSET:
            raise invalid("Give an amount, or null to remove the cap.", "usd")
        amount = nanos_or_none(usd)
        if agent is None:
            await info.context.write(budgets.set_organisation_budget, amount)
            budget = await info.context.read(budgets.organisation_budget)
        else:
            await info.context.write(budgets.set_agent_budget, agent, amount)
            budget, _ = await info.context.read(budgets.agent_budgets, agent)
        return BudgetPayload(budget=MonthlyBudget.of(budget))

    @mutation("Set what helpers may spend on an agent in a month.")
    async def assistant_budget_set(self, info: Info, agent: ID, usd: Decimal) -> BudgetPayload:
        await info.context.write(budgets.set_assistant_budget, agent, to_nanos(usd))
        _, budget = await info.context.read(budgets.agent_budgets, agent)
        return BudgetPayload(budget=MonthlyBudget.of(budget))
