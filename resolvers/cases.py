"""Entering, changing and removing cases."""

import strawberry
from strawberry import ID

from schema.cases import CaseCreateInput, CaseUpdateInput
from schema.context import Info
from schema.datasets import DatasetPayload, payload_of
from schema.payloads import mutation
from schema.views import given
from services.datasets import forms, from_runs


@strawberry.type
class Mutations:
    @mutation("Add cases, all or none, as one version.")
    async def cases_create(
        self, info: Info, dataset: ID, cases: list[CaseCreateInput]
    ) -> DatasetPayload:
        edited = await info.context.write(forms.create_cases, dataset, given(cases))
        return await payload_of(info, dataset, edited)

    @mutation("Change cases, all or none, as one version. They then count as reviewed.")
    async def cases_update(
        self, info: Info, dataset: ID, cases: list[CaseUpdateInput]
    ) -> DatasetPayload:
        changes = [(str(case.id), given(case)) for case in cases]
        edited = await info.context.write(forms.update_cases, dataset, changes)
        return await payload_of(info, dataset, edited)

    @mutation("Remove cases, or reject unreviewed ones. Earlier versions keep them.")
    async def cases_remove(self, info: Info, dataset: ID, cases: list[ID]) -> DatasetPayload:
        edited = await info.context.write(forms.remove_cases, dataset, cases)
        return await payload_of(info, dataset, edited)

    @mutation("Say that unreviewed cases are right as they are. It makes no new version.")
    async def cases_confirm(self, info: Info, dataset: ID, cases: list[ID]) -> DatasetPayload:
        await info.context.write(forms.confirm_cases, dataset, cases)
        return await payload_of(info, dataset)

    @mutation(
        "Make cases of conversations, with their recordings. A rated-down answer becomes the "
        "counter-example, and a rated-up or keep-working one the reference."
    )
    async def cases_add_from_runs(
        self, info: Info, dataset: ID, runs: list[ID], keep_working: bool = False
    ) -> DatasetPayload:
        edited = await info.context.write(from_runs.add_runs, dataset, runs, keep_working)
        return await payload_of(info, dataset, edited)
