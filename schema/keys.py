"""API keys."""

from datetime import datetime

import strawberry

from models import access as rows
from rules.permissions import Permission
from schema.context import Info
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.sharing import Resource
from schema.views import Node, View, enum, field, find_node, node_type, resolved
from services.access.keys import KeyState, Limits, key_state, keys_by_id

enum(KeyState, "Whether a key works.")


@node_type("key", keys_by_id)
@strawberry.type(description="What a program or a script sends instead of a password.")
class ApiKey(Node, View[rows.ApiKey]):
    name: str = field("What it is for.")
    hint: str = field("Its first characters, to recognise it by.")
    created_at: datetime = field("When it was made.")
    expires_at: datetime | None = field("When it stops working.")
    revoked_at: datetime | None = field("When it was revoked.")

    @resolved("Whether it works.")
    def state(self) -> KeyState:
        return key_state(self.row)

    @resolved("Whom it acts as.", name="member")
    async def acts_as(self, info: Info) -> Member:
        return await member(info, self.row.member_id)

    @resolved("The permissions that it is narrowed to, if it is.")
    def permissions(self) -> list[Permission] | None:
        only = self.row.only_permissions
        return None if only is None else [Permission(each) for each in only]

    @resolved("The one resource that it is narrowed to, if the caller may see that.")
    async def resource(self, info: Info) -> Resource | None:
        return await find_node(info, self.row.only_resource)


@strawberry.input(description="What narrows a key. It never does more than its member may.")
class KeyLimitsInput:
    permissions: list[Permission] | None = field("Only these.", default=None)
    resource: strawberry.ID | None = field("Only on this resource.", default=None)
    expires_at: datetime | None = field("Only until then.", default=None)


def limits_of(given: KeyLimitsInput | None) -> Limits:
    return Limits(given.permissions, given.resource, given.expires_at) if given else Limits()


@strawberry.type(description="The result of a change to a key.")
class KeyPayload(Payload):
    key: ApiKey | None = result("The key.")


@strawberry.type(description="A new key.")
class NewKeyPayload(KeyPayload):
    secret: str | None = result("Send it as `Authorization: Bearer …`. It is shown once.")
