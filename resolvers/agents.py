"""Agents, drafts and versions."""

import strawberry
from strawberry import ID

from models import agents as rows
from rules.spec import Spec
from rules.values import patched
from schema.agents import Agent, AgentPayload
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.specs import SpecInput
from schema.views import given, resolved
from services.access.policy import named
from services.agents import drafts, versions


@strawberry.type
class Queries:
    @resolved("An agent by its name.")
    async def agent(self, info: Info, name: str) -> Agent | None:
        return Agent.of(await info.context.read(named, rows.Agent, name))

    @resolved("The agents that the caller may see, by name.")
    async def agents(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Agent]:
        return await connect(info, Agent.of, drafts.list_agents, first, after)


@strawberry.type
class Mutations:
    @mutation("Create an agent with this draft, which must name a model.")
    async def agent_create(self, info: Info, name: str, spec: SpecInput) -> AgentPayload:
        draft = Spec.parse(patched({}, given(spec)))
        return AgentPayload(
            agent=Agent.of(await info.context.write(drafts.create_agent, name, draft))
        )

    @mutation("Change the draft. It is a `CONFLICT` if `revision` is not the present one.")
    async def agent_draft_update(
        self, info: Info, id: ID, revision: int, spec: SpecInput
    ) -> AgentPayload:
        agent = await info.context.write(drafts.update_draft, id, revision, given(spec))
        return AgentPayload(agent=Agent.of(agent))

    @mutation("Freeze the draft as the next version, unless it equals the last one.")
    async def agent_publish(self, info: Info, id: ID) -> AgentPayload:
        return AgentPayload(agent=Agent.of(await info.context.write(versions.publish, id)))
