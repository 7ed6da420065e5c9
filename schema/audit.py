"""The audit log."""

from datetime import datetime

import strawberry

from models import access as rows
from schema.context import Info
from schema.keys import ApiKey
from schema.members import Member, member
from schema.views import Node, View, field, find_node, optional, resolved


@strawberry.type(description="Who did what. It holds no text of a conversation.")
class AuditEntry(View[rows.AuditEntry]):
    id: strawberry.ID = field("Sorts by time.")
    action: str = field("A noun and what happened to it, such as `key.revoked`.")
    subject_id: strawberry.ID = field("The id of what it happened to.")
    detail: str = field("Names and numbers that say more.")
    through_architect: bool = field("Whether the member approved it on a card of the Architect.")
    created_at: datetime = field("When.")

    @resolved("Who did it.")
    async def actor(self, info: Info) -> Member:
        return await member(info, self.row.member_id)

    @resolved("The key that they used, if any.")
    async def key(self, info: Info) -> ApiKey | None:
        return await find_node(info, self.row.key_id)

    @resolved("What it happened to, if that still exists and is a node.")
    async def subject(self, info: Info) -> Node | None:
        return await find_node(info, self.row.subject_id)


@strawberry.input(description="Which entries to list. All parts must hold.")
class AuditFilterInput:
    action: str | None = optional("An action, or only its noun, such as `key`.")
    member: strawberry.ID | None = optional("Who did it.")
    subject: strawberry.ID | None = optional("What it happened to.")
    since: datetime | None = optional("From this moment on.")
    until: datetime | None = optional("Before this moment.")
