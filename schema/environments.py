"""Environments and their history."""

from datetime import datetime

import strawberry

from models import agents as rows
from schema.agents import Agent, AgentVersion
from schema.connections import Connection, connect
from schema.context import Info
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.agents import environments
from services.agents.guards import guarding
from services.agents.versions import versions_by_number

enum(rows.DeploymentKind, "How an environment came to serve a version.")


async def version_numbered(info: Info, agent_id: str, number: int | None) -> AgentVersion | None:
    return AgentVersion.maybe(await info.context.find(versions_by_number, (agent_id, number or 0)))


@strawberry.type(description="The moment from which an environment served a version.")
class Deployment(View[rows.Deployment]):
    id: strawberry.ID = field("Its id.")
    kind: rows.DeploymentKind = field("How it came about.")
    version: int = field("The number of the version.")
    replaced: int | None = field("The number of the one that was served until then.")
    override_reason: str | None = field("Why a guard was overridden, if one was.")
    created_at: datetime = field("When it happened.")

    @resolved("Who asked for it.")
    async def by(self, info: Info) -> Member:
        return await member(info, self.row.member_id)


@node_type("env", environments.environments_by_id)
@strawberry.type(description="A name under which an agent serves one of its versions.")
class Environment(Node, View[rows.Environment]):
    name: str = field("What runs and apps ask for.")
    follows: bool = field("Whether it takes each version that is published. If not, it is pinned.")

    @resolved("Its agent.")
    async def agent(self, info: Info) -> Agent:
        return await find_node(info, self.row.agent_id)

    @resolved("The version that it serves.")
    async def version(self, info: Info) -> AgentVersion | None:
        return await version_numbered(info, self.row.agent_id, self.row.version)

    @resolved("The version that it takes once its guards have passed on it.")
    async def awaited_version(self, info: Info) -> AgentVersion | None:
        return await version_numbered(info, self.row.agent_id, self.row.awaited)

    @resolved("The version that a rollback leads to.")
    async def rollback_version(self, info: Info) -> AgentVersion | None:
        earlier = self.row.earlier
        return await version_numbered(info, self.row.agent_id, earlier[-1] if earlier else None)

    @resolved("Whether suites guard it, also ones that the caller may not see.")
    async def guarded(self, info: Info) -> bool:
        return bool(await info.context.load(guarding, self.row.id))

    @resolved("What it has served, newest first.")
    async def history(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Deployment]:
        return await connect(
            info,
            Deployment.of,
            lambda tx: environments.list_deployments(tx, self.row.id),
            first,
            after,
        )


@strawberry.type(description="The result of a change to an environment.")
class EnvironmentPayload(Payload):
    environment: Environment | None = result("The environment.")


async def _environments_of(info: Info, agent_id: str) -> list[Environment]:
    found = await info.context.load(environments.environments_by_agent, agent_id)
    return [Environment.of(row) for row in found]


@extends(Agent)
class AgentEnvironments(View[rows.Agent]):
    @resolved("Its environments, `production` first.", name="environments")
    async def all_environments(self, info: Info) -> list[Environment]:
        return await _environments_of(info, self.row.id)


@extends(AgentVersion)
class VersionEnvironments(View[rows.AgentVersion]):
    @resolved("The environments that serve it.")
    async def served_by(self, info: Info) -> list[Environment]:
        found = await _environments_of(info, self.row.agent_id)
        return [each for each in found if each.row.version == self.row.number]

    @resolved("Who published it.")
    async def published_by(self, info: Info) -> Member:
        return await member(info, self.row.published_by)
