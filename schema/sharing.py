"""The `Resource` interface. A type gets it by naming it as its base, in place of `Node`."""

from typing import TYPE_CHECKING, Any

import strawberry

from models import access as rows
from rules.permissions import GrantLevel, Permission, Visibility
from schema.context import Info
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.views import Node, View, enum, field, resolved
from services.access.sharing import grants_on, rights_on

enum(Visibility, "Whether members and viewers see a resource that is not their own.")
enum(GrantLevel, "What a grant allows. Each level includes the one before.")


@strawberry.type(description="One member's access to one resource, beyond their role.")
class Grant(View[rows.Grant]):
    level: GrantLevel = field("What it allows.")

    @resolved("Who has it.", name="member")
    async def holder(self, info: Info) -> Member:
        return await member(info, self.row.member_id)


@strawberry.interface(description="A named thing with an owner, a visibility and grants.")
class Resource(Node):
    name: str = field("Unique among its kind in the organisation.")
    visibility: Visibility = field("Who sees it.")

    if TYPE_CHECKING:
        row: Any

    @resolved("Who owns it.")
    async def owner(self, info: Info) -> Member:
        return await member(info, self.row.owner_id)

    @resolved("All its grants if the caller can share it, or else only the caller's own.")
    async def grants(self, info: Info) -> list[Grant]:
        return [Grant.of(row) for row in await info.context.find(grants_on, self.row.id) or ()]

    @resolved("What the caller may do with it.")
    async def permissions(self, info: Info) -> list[Permission]:
        return (await info.context.load(rights_on, self.row.id)).permissions

    @resolved("Whether the caller can change its visibility, grants and owner.")
    async def can_share(self, info: Info) -> bool:
        return (await info.context.load(rights_on, self.row.id)).can_share


@strawberry.type(description="The result of a change to who has access.")
class ResourcePayload(Payload):
    resource: Resource | None = result("The resource, if the caller can still see it.")
