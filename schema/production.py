"""How versions do in production, and how eval runs went over time."""

from datetime import date
from decimal import Decimal

import strawberry

from models import agents as rows
from rules import production as values
from rules.money import to_usd
from schema.agents import Agent, AgentVersion
from schema.comparisons import Rate, RateChange
from schema.context import Info
from schema.views import View, extends, field, resolved
from services.agents import production
from services.suites import trends


@strawberry.type(description="Some runs out of all.")
class RunShare(View[values.Share]):
    count: int = field("Those runs.")
    total: int = field("All runs.")
    value: float = field("Their share, from 0 to 1.")
    interval: list[float] = field("Its 95% interval.")


@strawberry.type(description="The mean time of a run, in milliseconds.")
class MeanLatency(View[values.Mean]):
    count: int = field("The runs whose time is known.")
    value: float = field("The mean.")
    interval: list[float] | None = field("Its 95% interval, from two runs on.")


@strawberry.type(description="The mean cost of a run, in USD.")
class MeanCost(View[values.Mean]):
    count: int = field("The runs whose cost is known.")

    @resolved("The mean.")
    def value(self) -> Decimal:
        return to_usd(round(self.row.value))

    @resolved("Its 95% interval, from two runs on.")
    def interval(self) -> list[Decimal] | None:
        return [to_usd(round(end)) for end in self.row.interval] if self.row.interval else None


@strawberry.type(description="The production runs of one version that have ended.")
class ProductionFigures(View[values.Figures]):
    version: int = field("The number of the version.")
    runs: int = field("How many there are.")
    rated_down: RunShare = field("Those that somebody rated down.")
    failed: RunShare = field("Those that failed, ran over budget or were blocked by a guardrail.")
    latency_ms: MeanLatency | None = field("How long they took.")

    @resolved("What they cost.")
    def cost_usd(self) -> MeanCost | None:
        return MeanCost.maybe(self.row.cost)


@strawberry.type(description="How a version does in production, beside the version before.")
class ProductionPerformance(View[values.Performance]):
    rated_down_change: RateChange | None = field("Its share rated down, minus that of `before`.")
    failed_change: RateChange | None = field("Its share that failed, minus that of `before`.")
    summary: str = field("The counts, and what they prove.")

    @resolved("Its own figures.")
    def figures(self) -> ProductionFigures:
        return ProductionFigures.of(self.row.figures)

    @resolved("Those of the nearest earlier version that has runs.")
    def before(self) -> ProductionFigures | None:
        return ProductionFigures.maybe(self.row.before)


@strawberry.type(description="The completed eval runs of whole datasets that began on one day.")
class PassRateDay(View[trends.Day]):
    day: date = field("The day, in UTC.")
    eval_runs: int = field("How many there were.")
    rate: Rate = field("Their first tries together. Of two sides it counts the one under test.")


@extends(AgentVersion)
class VersionInProduction(View[rows.AgentVersion]):
    @resolved("How it does in production. Null without runs, or without `runs:view`.")
    async def in_production(self, info: Info) -> ProductionPerformance | None:
        key = (self.row.agent_id, self.row.number)
        found = await info.context.find(production.performance_by_version, key)
        return ProductionPerformance.maybe(found)


@extends(Agent)
class AgentHealth(View[rows.Agent]):
    @resolved(
        "Whether runs of the version in production were rated down or failed in the last 30 days. "
        "Null without `runs:view`."
    )
    async def needs_attention(self, info: Info) -> bool | None:
        return await info.context.find(production.needing_attention, self.row.id)

    @resolved("The pass rates of its eval runs over the last `days`, oldest first.")
    async def pass_rates(self, info: Info, days: int = 30) -> list[PassRateDay]:
        found = await info.context.read(trends.pass_rates, days, self.row.id)
        return [PassRateDay.of(day) for day in found]
