"""Visibility, grants and ownership, for every kind of resource."""

import strawberry
from strawberry import ID

from rules.permissions import GrantLevel, Visibility
from schema.context import Info
from schema.payloads import mutation
from schema.sharing import ResourcePayload
from schema.views import find_node
from services.access import sharing


@strawberry.type
class Mutations:
    @mutation("Make a resource private, or show it to the whole organisation.")
    async def resource_visibility_set(
        self, info: Info, id: ID, visibility: Visibility
    ) -> ResourcePayload:
        await info.context.write(sharing.set_visibility, id, visibility)
        return ResourcePayload(resource=await find_node(info, id))

    @mutation("Give a member a grant on a resource, in place of any earlier one.")
    async def resource_grant_set(
        self, info: Info, id: ID, member: ID, level: GrantLevel
    ) -> ResourcePayload:
        await info.context.write(sharing.set_grant, id, member, level)
        return ResourcePayload(resource=await find_node(info, id))

    @mutation("Take a member's grant on a resource away.")
    async def resource_grant_remove(self, info: Info, id: ID, member: ID) -> ResourcePayload:
        await info.context.write(sharing.set_grant, id, member, None)
        return ResourcePayload(resource=await find_node(info, id))

    @mutation("Make another member the owner of a resource.")
    async def resource_transfer(self, info: Info, id: ID, member: ID) -> ResourcePayload:
        await info.context.write(sharing.transfer, id, member)
        return ResourcePayload(resource=await find_node(info, id))
