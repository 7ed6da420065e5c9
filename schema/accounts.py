"""The caller, and their organisations."""

from datetime import datetime

import strawberry

from models import access as rows
from rules.permissions import Caller, Permission, Role
from schema.context import Info
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.views import View, field, resolved
from services.access.csrf import csrf_token
from services.access.organisations import organisations_of_caller, own_organisation


@strawberry.type(description="A team. Everything belongs to one, and no other sees it.")
class Organisation(View[rows.Organisation]):
    id: strawberry.ID = field("What `organisationSwitch` takes.")
    name: str = field("What it is called.")
    retention_days: int | None = field("How long runs are kept. Null is for ever.")
    created_at: datetime = field("When it was created.")


@strawberry.type(description="Who is calling.")
class Viewer(View[Caller]):
    role: Role = field("Their role in this organisation.")
    narrowed: bool = field("Whether they use a key that is limited to less than that role.")
    valid_until: datetime | None = field("When their sign-in or key expires.")

    @resolved("They themselves.", name="member")
    async def own_member(self, info: Info) -> Member:
        return await member(info, self.row.member_id)

    @resolved("The organisation that they act in.")
    async def organisation(self, info: Info) -> Organisation:
        return Organisation.of(await info.context.read(own_organisation))

    @resolved("The organisations that they can switch to, with this one.")
    async def organisations(self, info: Info) -> list[Organisation]:
        return [Organisation.of(row) for row in await info.context.read(organisations_of_caller)]

    @resolved("What they may do throughout the organisation. Each `Resource` may allow more.")
    def permissions(self) -> list[Permission]:
        return [each for each in Permission if self.row.holds(each)]

    @resolved("What a POST with the sign-in cookie sends as `X-CSRF-Token`. Null for a key.")
    def csrf_token(self, info: Info) -> str | None:
        return csrf_token(info.context.store, self.row)


@strawberry.type(description="The result of a change to an organisation.")
class OrganisationPayload(Payload):
    organisation: Organisation | None = result("The organisation.")


@strawberry.type(description="The result of a change to the caller's sign-in.")
class ViewerPayload(Payload):
    viewer: Viewer | None = result("The caller from now on.")


@strawberry.type(description="The result of a change that leaves nothing to show.")
class AccountPayload(Payload):
    pass
