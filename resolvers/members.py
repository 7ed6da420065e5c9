"""Members and invitations."""

import strawberry
from strawberry import ID

from rules.permissions import Role
from schema.accounts import AccountPayload
from schema.connections import Connection, connect
from schema.context import Info
from schema.members import Invitation, InvitationPayload, Member, MemberPayload
from schema.payloads import mutation
from schema.views import resolved
from services.access.invitations import invite, list_invitations, revoke_invitation
from services.access.members import list_members, remove_member, update_member


@strawberry.type
class Queries:
    @resolved("The organisation's people and programs, oldest first.")
    async def members(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Member]:
        return await connect(info, Member.of, list_members, first, after)

    @resolved("The open invitations, newest first. It needs `members:manage`.")
    async def invitations(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Invitation] | None:
        return await connect(info, Invitation.of, list_invitations, first, after)


@strawberry.type
class Mutations:
    @mutation("Invite a person. The link works once, for seven days.")
    async def invitation_create(
        self, info: Info, email: str, role: Role, knowledge_admin: bool = False
    ) -> InvitationPayload:
        invitation, link = await info.context.write(invite, email, role, knowledge_admin)
        return InvitationPayload(invitation=Invitation.of(invitation), link=link)

    @mutation("End an invitation's link.")
    async def invitation_revoke(self, info: Info, id: ID) -> AccountPayload:
        await info.context.write(revoke_invitation, id)
        return AccountPayload()

    @mutation("Change a member's role, or the extra role `ROLE_KNOWLEDGE_ADMIN`.")
    async def member_update(
        self, info: Info, id: ID, role: Role | None = None, knowledge_admin: bool | None = None
    ) -> MemberPayload:
        member = await info.context.write(update_member, id, role, knowledge_admin)
        return MemberPayload(member=Member.of(member))

    @mutation("Remove a member, or leave. Their keys, sign-ins, grants and invitations end.")
    async def member_remove(self, info: Info, id: ID) -> MemberPayload:
        return MemberPayload(member=Member.of(await info.context.write(remove_member, id)))
