"""Erasure, a person's export and retention. Each needs `members:manage`."""

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from schema.accounts import Organisation, OrganisationPayload
from schema.context import Info
from schema.erasure import Erasure, ErasurePayload, PersonExportPayload
from schema.payloads import mutation
from schema.views import resolved
from services.erasure import activity, people


@strawberry.type
class Queries:
    @resolved("What erasing an end user or a member would remove. Needs `members:manage`.")
    async def erasure_preview(
        self, info: Info, end_user: str | None = None, member: ID | None = None
    ) -> Erasure:
        return Erasure.of(await info.context.read(people.preview_erasure, end_user, member))


@strawberry.type
class Mutations:
    @mutation("Erase an end user or a member, with all text derived from them. It is final.")
    async def person_erase(
        self, info: Info, end_user: str | None = None, member: ID | None = None
    ) -> ErasurePayload:
        erasure = await info.context.write(people.erase_person, end_user, member)
        await info.context.store.scrub()
        return ErasurePayload(erasure=Erasure.of(erasure))

    @mutation("Export what is stored of an end user or a member. It is audited.")
    async def person_export(
        self, info: Info, end_user: str | None = None, member: ID | None = None
    ) -> PersonExportPayload:
        data = await info.context.write(people.export_person, end_user, member)
        return PersonExportPayload(data=JSON(data))

    @mutation("Delete production and test runs once they are this old. Null keeps them for ever.")
    async def retention_set(self, info: Info, days: int | None = None) -> OrganisationPayload:
        organisation = await info.context.write(activity.set_retention, days)
        return OrganisationPayload(organisation=Organisation.of(organisation))
