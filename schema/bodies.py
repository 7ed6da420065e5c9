"""Skills and context files."""

from datetime import datetime

import strawberry

from models import knowledge as rows
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.diffs import DiffLine
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.sharing import Resource
from schema.views import View, field, node_type, resolved
from services.access.policy import visible
from services.agents.bindings import binding_of, bound_agents
from services.knowledge import bodies


@strawberry.interface(description="Something that agents are bound to by its name.")
class Bindable(Resource):
    description: str = field("What it is for.")
    created_at: datetime = field("When it was created.")

    @resolved("The agents that use it and that the caller may see.")
    async def agents(self, info: Info) -> list[Agent]:
        bound = await info.context.load(bound_agents, binding_of(self.row))
        return [Agent.of(agent) for agent in bound]


@strawberry.type(description="A skill or a context file as it once was. It never changes.")
class BodyVersion(View[rows.BodyVersion]):
    number: int = field("From 1.")
    description: str = field("The description.")
    body: str = field("The text.")
    created_at: datetime = field("When it was written.")

    @resolved("Who wrote it.")
    async def author(self, info: Info) -> Member:
        return await member(info, self.row.written_by)


@strawberry.interface(description="A versioned text that bound agents read at their next run.")
class VersionedText(Bindable):
    body: str = field("The present text.")
    version: int = field("The present version. A change names the one that it was based on.")
    updated_at: datetime = field("When it last changed.")

    @resolved("Its versions, newest first.")
    async def versions(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[BodyVersion]:
        table, key = type(self.row), self.row.id
        return await connect(
            info, BodyVersion.of, lambda tx: bodies.list_versions(tx, table, key), first, after
        )

    @resolved("What differs between the texts of two versions. Null stands for the present one.")
    async def diff(self, info: Info, old: int, new: int | None = None) -> list[DiffLine]:
        row = self.row
        numbers = old, row.version if new is None else new
        lines = await info.context.read(bodies.diff_versions, type(row), row.id, *numbers)
        return [DiffLine.of(line) for line in lines]


@node_type("skl", lambda tx, ids: visible(tx, rows.Skill, ids))
@strawberry.type(description="Instructions that an agent loads when their description fits.")
class Skill(VersionedText, View[rows.Skill]):
    pass


@node_type("ctx", lambda tx, ids: visible(tx, rows.ContextFile, ids))
@strawberry.type(description="A text that is always in the prompt of bound agents.")
class ContextFile(VersionedText, View[rows.ContextFile]):
    pass


@strawberry.type(description="The result of a change to a skill.")
class SkillPayload(Payload):
    skill: Skill | None = result("The skill. Null once it is deleted.")


@strawberry.type(description="The result of a change to a context file.")
class ContextFilePayload(Payload):
    context_file: ContextFile | None = result("The context file. Null once it is deleted.")
