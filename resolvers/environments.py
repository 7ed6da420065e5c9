"""Environments, promotion and rollback."""

import strawberry
from strawberry import ID

from schema.agents import Agent, AgentPayload
from schema.context import Info
from schema.environments import Environment, EnvironmentPayload
from schema.payloads import mutation
from services.agents import environments, promotions


@strawberry.type
class Mutations:
    @mutation("Add an environment. Unless it `follows` publishes, it is empty until a promotion.")
    async def environment_create(
        self, info: Info, agent: ID, name: str, follows: bool = False
    ) -> EnvironmentPayload:
        row = await info.context.write(promotions.create_environment, agent, name, follows)
        return EnvironmentPayload(environment=Environment.of(row))

    @mutation("Let it follow publishes, beginning with the last version, or pin it.")
    async def environment_update(self, info: Info, id: ID, follows: bool) -> EnvironmentPayload:
        row = await info.context.write(promotions.set_following, id, follows)
        return EnvironmentPayload(environment=Environment.of(row))

    @mutation(
        "Serve a version, by default the last; any other pins the environment. Guards that have "
        "not judged it are run first, and it becomes the `awaitedVersion`. One that failed is a "
        "`CONFLICT`. `overrideReason` skips the guards, and needs `promotions:override`."
    )
    async def environment_promote(
        self, info: Info, id: ID, version: int | None = None, override_reason: str | None = None
    ) -> EnvironmentPayload:
        row = await info.context.write(promotions.promote, id, version, override_reason)
        return EnvironmentPayload(environment=Environment.of(row))

    @mutation("Serve the `rollbackVersion` again. Pinning and guards apply as to a promotion.")
    async def environment_rollback(
        self, info: Info, id: ID, override_reason: str | None = None
    ) -> EnvironmentPayload:
        row = await info.context.write(promotions.roll_back, id, override_reason)
        return EnvironmentPayload(environment=Environment.of(row))

    @mutation("Delete an environment that has no suites, with its history.")
    async def environment_delete(self, info: Info, id: ID) -> AgentPayload:
        agent = await info.context.write(environments.delete_environment, id)
        return AgentPayload(agent=Agent.of(agent))
