"""Members and invitations. `member` answers any field that says who did something."""

from datetime import datetime

import strawberry

from models import access as rows
from models.notifications import MailState
from rules.permissions import Permission, Role
from schema.context import Info
from schema.payloads import Payload, result
from schema.views import Node, View, enum, field, node_type, resolved
from services.access.members import emails_of, members_by_id

enum(MailState, "How far an e-mail is.")
enum(Role, "A set of permissions. Each member has one.")
enum(Permission, "Something that a role, a grant or a key allows.")


@node_type("mem", members_by_id)
@strawberry.type(description="A person or a program in the organisation, now or formerly.")
class Member(Node, View[rows.Member]):
    name: str = field("What they are called.")
    role: Role = field("Their role.")
    knowledge_admin: bool = field("Whether they have the extra role `ROLE_KNOWLEDGE_ADMIN`.")
    is_program: bool = field("Whether this is a program, which has keys and no password.")
    created_at: datetime = field("When they joined.")
    removed_at: datetime | None = field("When they left.")

    @resolved("A person's address, for themselves and those who manage members.")
    async def email(self, info: Info) -> str | None:
        return await info.context.find(emails_of, self.row.id)


async def member(info: Info, member_id: str) -> Member:
    return Member.of(await info.context.load(members_by_id, member_id))


async def maybe_member(info: Info, member_id: str | None) -> Member | None:
    return Member.maybe(await info.context.find(members_by_id, member_id or ""))


@strawberry.type(description="An invitation that can still be accepted.")
class Invitation(View[rows.Invitation]):
    id: strawberry.ID = field("What revokes it.")
    email: str = field("The address that the person will sign in with.")
    role: Role = field("The role that they get.")
    knowledge_admin: bool = field("Whether they also get `ROLE_KNOWLEDGE_ADMIN`.")
    created_at: datetime = field("When it was made.")
    expires_at: datetime = field("When its link stops working.")
    mail: MailState | None = field("How far its e-mail is. Null if the server mails no links.")

    @resolved("Who invited them.")
    async def invited_by(self, info: Info) -> Member:
        return await member(info, self.row.invited_by)


@strawberry.type(description="The result of a change to a member.")
class MemberPayload(Payload):
    member: Member | None = result("The member.")


@strawberry.type(description="A new invitation.")
class InvitationPayload(Payload):
    invitation: Invitation | None = result("The invitation.")
    link: str | None = result(
        "Pass it on: it is shown once. Without `REDRAFT_PUBLIC_URL` it is a path on this server."
    )
