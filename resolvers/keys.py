"""API keys."""

import strawberry
from strawberry import ID

from rules.permissions import Role
from schema.connections import Connection, connect
from schema.context import Info
from schema.keys import ApiKey, KeyLimitsInput, KeyPayload, NewKeyPayload, limits_of
from schema.payloads import mutation
from schema.views import resolved
from services.access.keys import create_key, create_program_key, list_keys, revoke_key


@strawberry.type
class Queries:
    @resolved("The caller's keys, or everyone's for those who manage members. Newest first.")
    async def keys(
        self,
        info: Info,
        member: ID | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[ApiKey]:
        return await connect(info, ApiKey.of, lambda tx: list_keys(tx, member), first, after)


@strawberry.type
class Mutations:
    @mutation("Make a key that acts as the caller, or as the member `program`.")
    async def key_create(
        self, info: Info, name: str, limits: KeyLimitsInput | None = None, program: ID | None = None
    ) -> NewKeyPayload:
        key, secret = await info.context.write(create_key, name, limits_of(limits), program)
        return NewKeyPayload(key=ApiKey.of(key), secret=secret)

    @mutation("Add a program as a member with a role of its own, and make its first key.")
    async def program_create(
        self, info: Info, name: str, role: Role, limits: KeyLimitsInput | None = None
    ) -> NewKeyPayload:
        key, secret = await info.context.write(create_program_key, name, role, limits_of(limits))
        return NewKeyPayload(key=ApiKey.of(key), secret=secret)

    @mutation("End a key, with its subscriptions and the background work that it started.")
    async def key_revoke(self, info: Info, id: ID) -> KeyPayload:
        return KeyPayload(key=ApiKey.of(await info.context.write(revoke_key, id)))
