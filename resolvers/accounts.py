"""The caller's own account and organisations."""

import strawberry
from strawberry import ID

from schema.accounts import AccountPayload, Organisation, OrganisationPayload, Viewer, ViewerPayload
from schema.context import Info
from schema.payloads import mutation
from schema.views import resolved
from services.access.organisations import create_organisation, rename_organisation
from services.access.people import change_password
from services.access.sign_ins import sign_out, switch_organisation


@strawberry.type
class Queries:
    @resolved("Who is calling, and what they may do.")
    def viewer(self, info: Info) -> Viewer:
        return Viewer.of(info.context.caller)


@strawberry.type
class Mutations:
    @mutation("Create another organisation, owned by the caller: an owner who is signed in.")
    async def organisation_create(self, info: Info, name: str) -> OrganisationPayload:
        organisation = await info.context.write(create_organisation, name)
        return OrganisationPayload(organisation=Organisation.of(organisation))

    @mutation("Rename the caller's organisation.")
    async def organisation_rename(self, info: Info, name: str) -> OrganisationPayload:
        organisation = await info.context.write(rename_organisation, name)
        return OrganisationPayload(organisation=Organisation.of(organisation))

    @mutation("Move this sign-in to another of one's organisations. Its CSRF token changes.")
    async def organisation_switch(self, info: Info, id: ID) -> ViewerPayload:
        info.context.caller = await info.context.write(switch_organisation, id)
        return ViewerPayload(viewer=Viewer.of(info.context.caller))

    @mutation("Choose a password of 12 or more characters. One's other sign-ins end.")
    async def password_change(self, info: Info, current: str, password: str) -> AccountPayload:
        await change_password(info.context.store, info.context.caller, current, password)
        return AccountPayload()

    @mutation("End this sign-in.")
    async def sign_out(self, info: Info) -> AccountPayload:
        await info.context.write(sign_out)
        return AccountPayload()
