"""Suites, and what changes set off."""

from decimal import Decimal

import strawberry
from strawberry import ID

from rules.money import to_nanos
from rules.releases import PRODUCTION, SuiteSettings
from rules.values import patched
from schema.agents import Agent, AgentPayload
from schema.connections import Connection, connect
from schema.context import Info
from schema.effects import Affected
from schema.payloads import mutation
from schema.production import PassRateDay
from schema.suites import Suite, SuitePayload, SuiteRun, SuiteRunPayload, SuiteSettingsInput
from schema.views import given, resolved
from services.suites import catalogue, effects, queries, running, trends


@strawberry.type
class Queries:
    @resolved("The suites that the caller may see, oldest first.")
    async def suites(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Suite]:
        return await connect(info, Suite.of, queries.list_suites, first, after)

    @resolved("What a change to this skill, context file or knowledge base would reach.")
    async def affected_by(self, info: Info, id: ID) -> Affected | None:
        return Affected.of(await info.context.read(effects.affected_by, id))

    @resolved("The pass rates of all eval runs over the last `days`, oldest first.")
    async def pass_rates(self, info: Info, days: int = 30) -> list[PassRateDay]:
        return [PassRateDay.of(day) for day in await info.context.read(trends.pass_rates, days)]


@strawberry.type
class Mutations:
    @mutation(
        "Set a suite up for the dataset's agent. Its triggers spend money without asking again, "
        "with the caller's rights and within the monthly budgets."
    )
    async def suite_create(
        self,
        info: Info,
        dataset: ID,
        name: str,
        environment: str = PRODUCTION,
        settings: SuiteSettingsInput | None = None,
    ) -> SuitePayload:
        parsed = SuiteSettings.parse(patched({}, given(settings) or {}))
        suite = await info.context.write(catalogue.create_suite, dataset, name, parsed, environment)
        return SuitePayload(suite=Suite.of(suite))

    @mutation(
        "Change a suite, which then runs with the caller's rights. `repin` pins a guard to the "
        "dataset as it stands. Loosening or ending a guard needs `promotions:override`."
    )
    async def suite_update(
        self, info: Info, id: ID, settings: SuiteSettingsInput | None = None, repin: bool = False
    ) -> SuitePayload:
        suite = await info.context.write(catalogue.update_suite, id, given(settings) or {}, repin)
        return SuitePayload(suite=Suite.of(suite))

    @mutation("Delete a suite with its history. For a guard it needs `promotions:override`.")
    async def suite_delete(self, info: Info, id: ID) -> AgentPayload:
        return AgentPayload(agent=Agent.of(await info.context.write(catalogue.delete_suite, id)))

    @mutation(
        "Run a suite on a `version`, by default the one that its environment awaits or serves. "
        "`confirmedUsd` is the `atMostUsd` of `Suite.estimate`."
    )
    async def suite_run(
        self, info: Info, id: ID, confirmed_usd: Decimal, version: int | None = None
    ) -> SuiteRunPayload:
        plan = await info.context.read(running.plan_suite, id, version)
        run = await info.context.write(running.run_by_hand, plan, to_nanos(confirmed_usd))
        return SuiteRunPayload(suite_run=SuiteRun.of(run))
