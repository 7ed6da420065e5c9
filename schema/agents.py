"""Agents, drafts and versions. Other areas add their fields to `Agent` with `extends`."""

from datetime import datetime

import strawberry

from models import agents as rows
from schema.connections import Connection, connect
from schema.context import Info
from schema.diffs import DiffLine
from schema.payloads import Payload, result
from schema.sharing import Resource
from schema.specs import Spec
from schema.views import Node, View, field, node_type, resolved
from services.access.policy import visible
from services.agents import versions


@strawberry.type(description="The spec that is being worked on.")
class Draft:
    revision: int = field("Grows with each change. A save names the one that it was based on.")
    spec: Spec = field("The spec.")


@node_type("ver", versions.versions_by_id)
@strawberry.type(description="A published spec. It never changes.")
class AgentVersion(Node, View[rows.AgentVersion]):
    number: int = field("From 1.")
    spec: Spec = field("The spec.")
    created_at: datetime = field("When it was published.")


@strawberry.type(description="How one part of a spec changed.")
class SpecDiff(View[versions.PartDiff]):
    part: str = field("The key of the spec.")
    lines: list[DiffLine] = field("The change.")


@node_type("agt", lambda tx, ids: visible(tx, rows.Agent, ids))
@strawberry.type(description="An LLM agent, with one draft and numbered versions.")
class Agent(Resource, View[rows.Agent]):
    created_at: datetime = field("When it was created.")

    @resolved("What the next version will be.")
    def draft(self) -> Draft:
        return Draft(revision=self.row.revision, spec=Spec.of(self.row.draft))

    @resolved("The last published version.")
    async def latest_version(self, info: Info) -> AgentVersion | None:
        key = self.row.latest_version_id or ""
        return AgentVersion.maybe(await info.context.find(versions.versions_by_id, key))

    @resolved("Its versions, newest first.", name="versions")
    async def all_versions(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[AgentVersion]:
        return await connect(
            info, AgentVersion.of, lambda tx: versions.list_versions(tx, self.row.id), first, after
        )

    @resolved("What differs between two versions. Null stands for the draft.")
    async def diff(
        self, info: Info, old: int | None = None, new: int | None = None
    ) -> list[SpecDiff]:
        parts = await info.context.read(versions.diff_versions, self.row.id, old, new)
        return [SpecDiff.of(part) for part in parts]


@strawberry.type(description="The result of a change to an agent.")
class AgentPayload(Payload):
    agent: Agent | None = result("The agent.")
