"""What a publication, a promotion or a change of material would set off."""

import strawberry

from models import agents as rows
from schema.agents import Agent
from schema.context import Info
from schema.environments import Environment
from schema.suites import Suite, SuiteRun
from schema.views import View, enum, extends, field, resolved
from services.agents import guards
from services.suites import effects

enum(effects.PublishResult, "An environment serves a new version, waits for its guards, or stays.")


@strawberry.type(description="What publishing would do to one environment.")
class PublishEffect(View[effects.PublishEffect]):
    result: effects.PublishResult = field("What would happen to it.")

    @resolved("The environment.")
    def environment(self) -> Environment:
        return Environment.of(self.row.environment)

    @resolved("Its suites that would run.")
    def queued(self) -> list[Suite]:
        return [Suite.of(row) for row in self.row.queued]


@strawberry.type(description="What a change to a skill, context file or knowledge base reaches.")
class Affected(View[effects.Affected]):
    @resolved("The environments that read it at once, as far as the caller may see them.")
    def environments(self) -> list[Environment]:
        return [Environment.of(row) for row in self.row.environments]

    @resolved("The suites that the change queues.")
    def queued(self) -> list[Suite]:
        return [Suite.of(row) for row in self.row.queued]

    @resolved("The guards that check only at the next promotion.")
    def later_guards(self) -> list[Suite]:
        return [Suite.of(row) for row in self.row.later_guards]


@strawberry.type(description="What a guarding suite has said about a version.")
class Guard(View[guards.Guard]):
    passed: bool = field("Whether it lets the version in.")
    failed: bool = field("Whether it keeps it out. If neither, a promotion runs the suite.")

    @resolved("The suite.")
    def suite(self) -> Suite:
        return Suite.of(self.row.suite)

    @resolved("The run that decided.")
    def run(self) -> SuiteRun | None:
        return SuiteRun.maybe(self.row.run)


@extends(Agent)
class AgentPublishEffects(View[rows.Agent]):
    @resolved("What a new version would do to each environment.")
    async def publish_effects(self, info: Info) -> list[PublishEffect]:
        found = await info.context.read(effects.publish_effects, self.row.id)
        return [PublishEffect.of(each) for each in found]


@extends(Environment)
class EnvironmentGuards(View[rows.Environment]):
    @resolved(
        "What its guards have said about a version, as far as the caller may see them.",
        name="guards",
    )
    async def visible_guards(self, info: Info, version: int) -> list[Guard]:
        found = await info.context.read(effects.visible_guards, self.row.id, version)
        return [Guard.of(each) for each in found]
