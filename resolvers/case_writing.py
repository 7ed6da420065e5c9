"""The case writer and its drafts."""

from decimal import Decimal

import strawberry
from strawberry import ID

from rules.money import nanos_or_none, to_nanos
from schema.case_writing import (
    CaseDraft,
    CaseDraftPayload,
    CaseSourcesInput,
    CaseWriting,
    CaseWritingPayload,
    wish_of,
)
from schema.cases import CaseFieldsInput
from schema.context import Info
from schema.datasets import DatasetPayload, payload_of
from schema.payloads import mutation
from schema.views import given
from services.datasets import drafts, writing


@strawberry.type
class Mutations:
    @mutation(
        "Write a private dataset from an agent's conversations, whose cases count at once, as "
        "unreviewed. `confirmedUsd` is the `atMostUsd` of `Agent.datasetEstimate`."
    )
    async def dataset_generate(
        self,
        info: Info,
        agent: ID,
        confirmed_usd: Decimal,
        name: str | None = None,
        sources: CaseSourcesInput | None = None,
    ) -> CaseWritingPayload:
        started = await info.context.write(
            writing.start_first_set, agent, to_nanos(confirmed_usd), name, wish_of(sources)
        )
        return CaseWritingPayload(writing=CaseWriting.of(started))

    @mutation(
        "Draft cases, which wait for a person. `confirmedUsd` is the `atMostUsd` of "
        "`Dataset.writingEstimate`."
    )
    async def cases_write(
        self, info: Info, dataset: ID, sources: CaseSourcesInput, confirmed_usd: Decimal
    ) -> CaseWritingPayload:
        started = await info.context.write(
            writing.start_writing, dataset, wish_of(sources), to_nanos(confirmed_usd)
        )
        return CaseWritingPayload(writing=CaseWriting.of(started))

    @mutation("Go on with paused or failed writing. `moreUsd` allows that much beyond the spent.")
    async def case_writing_resume(
        self, info: Info, id: ID, more_usd: Decimal | None = None
    ) -> CaseWritingPayload:
        more = nanos_or_none(more_usd)
        resumed = await info.context.write(writing.resume_writing, id, more)
        return CaseWritingPayload(writing=CaseWriting.of(resumed))

    @mutation("Stop the case writer for good. It leaves no drafts, and its cost stays.")
    async def case_writing_cancel(self, info: Info, id: ID) -> CaseWritingPayload:
        cancelled = await info.context.write(writing.cancel_writing, id)
        return CaseWritingPayload(writing=CaseWriting.of(cancelled))

    @mutation("Change a drafted case. It goes on waiting.")
    async def case_draft_update(
        self, info: Info, id: ID, changes: CaseFieldsInput
    ) -> CaseDraftPayload:
        draft = await info.context.write(drafts.change_draft, id, given(changes))
        return CaseDraftPayload(draft=CaseDraft.of(draft))

    @mutation("Make cases of drafts, as one version.")
    async def case_drafts_confirm(self, info: Info, dataset: ID, ids: list[ID]) -> DatasetPayload:
        edited = await info.context.write(drafts.confirm_drafts, dataset, ids)
        return await payload_of(info, dataset, edited)

    @mutation("Reject drafts. Their questions are not drafted again.")
    async def case_drafts_reject(self, info: Info, dataset: ID, ids: list[ID]) -> DatasetPayload:
        await info.context.write(drafts.reject_drafts, dataset, ids)
        return await payload_of(info, dataset)
