"""Skills and context files."""

from functools import partial

import strawberry
from strawberry import ID

from models import knowledge as rows
from schema.bodies import ContextFile, ContextFilePayload, Skill, SkillPayload
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.views import resolved
from services.access.policy import named
from services.knowledge.bodies import create_body, delete_body, list_bodies, update_body

_UPDATE = (
    "Bound agents read it at their next run. A `CONFLICT` if `version` is not the present one."
)


@strawberry.type
class Queries:
    @resolved("A skill by its name.")
    async def skill(self, info: Info, name: str) -> Skill | None:
        return Skill.of(await info.context.read(named, rows.Skill, name))

    @resolved("The skills that the caller may see, by name.")
    async def skills(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Skill]:
        return await connect(info, Skill.of, partial(list_bodies, table=rows.Skill), first, after)

    @resolved("A context file by its name.")
    async def context_file(self, info: Info, name: str) -> ContextFile | None:
        return ContextFile.of(await info.context.read(named, rows.ContextFile, name))

    @resolved("The context files that the caller may see, by name.")
    async def context_files(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[ContextFile]:
        listing = partial(list_bodies, table=rows.ContextFile)
        return await connect(info, ContextFile.of, listing, first, after)


@strawberry.type
class Mutations:
    @mutation("Create a skill. Its description tells an agent when to load it.")
    async def skill_create(
        self, info: Info, name: str, description: str, body: str
    ) -> SkillPayload:
        row = await info.context.write(create_body, rows.Skill, name, description, body)
        return SkillPayload(skill=Skill.of(row))

    @mutation(f"Write a skill's next version. {_UPDATE}")
    async def skill_update(
        self,
        info: Info,
        id: ID,
        version: int,
        description: str | None = None,
        body: str | None = None,
    ) -> SkillPayload:
        row = await info.context.write(update_body, rows.Skill, id, version, description, body)
        return SkillPayload(skill=Skill.of(row))

    @mutation("Delete a skill with its versions. A `CONFLICT` while an agent uses it.")
    async def skill_delete(self, info: Info, id: ID) -> SkillPayload:
        await info.context.write(delete_body, rows.Skill, id)
        return SkillPayload()

    @mutation("Create a context file.")
    async def context_file_create(
        self, info: Info, name: str, body: str, description: str = ""
    ) -> ContextFilePayload:
        row = await info.context.write(create_body, rows.ContextFile, name, description, body)
        return ContextFilePayload(context_file=ContextFile.of(row))

    @mutation(f"Write a context file's next version. {_UPDATE}")
    async def context_file_update(
        self,
        info: Info,
        id: ID,
        version: int,
        description: str | None = None,
        body: str | None = None,
    ) -> ContextFilePayload:
        table = rows.ContextFile
        row = await info.context.write(update_body, table, id, version, description, body)
        return ContextFilePayload(context_file=ContextFile.of(row))

    @mutation("Delete a context file with its versions. A `CONFLICT` while an agent uses it.")
    async def context_file_delete(self, info: Info, id: ID) -> ContextFilePayload:
        await info.context.write(delete_body, rows.ContextFile, id)
        return ContextFilePayload()
