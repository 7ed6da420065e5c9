"""Datasets and their files."""

import asyncio

import strawberry
from strawberry import ID

from models import datasets as rows
from rules.datasets import DatasetSettings
from rules.errors import invalid
from rules.files.cases import read_cases
from rules.values import patched
from schema.connections import Connection, connect
from schema.context import Info
from schema.datasets import (
    Dataset,
    DatasetPayload,
    DatasetSettingsInput,
    ExportFormat,
    ExportPayload,
    payload_of,
)
from schema.files import FileInput
from schema.payloads import mutation
from schema.views import given, resolved
from services.access.policy import named
from services.datasets import catalogue, deleting, files


@strawberry.type
class Queries:
    @resolved("A dataset by its name.")
    async def dataset(self, info: Info, name: str) -> Dataset | None:
        return Dataset.of(await info.context.read(named, rows.Dataset, name))

    @resolved("The datasets that the caller may see, by name.")
    async def datasets(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Dataset]:
        return await connect(info, Dataset.of, catalogue.list_datasets, first, after)


@strawberry.type
class Mutations:
    @mutation("Create an empty dataset for an agent, or for the search of a knowledge base.")
    async def dataset_create(
        self,
        info: Info,
        name: str,
        agent: ID | None = None,
        knowledge_base: ID | None = None,
        settings: DatasetSettingsInput | None = None,
    ) -> DatasetPayload:
        parsed = DatasetSettings.parse(patched({}, given(settings) or {}))
        if agent and not knowledge_base:
            dataset = await info.context.write(catalogue.create_dataset, name, agent, parsed)
        elif knowledge_base and not agent:
            create = catalogue.create_search_dataset
            dataset = await info.context.write(create, name, knowledge_base, parsed)
        else:
            raise invalid("Give either an agent or a knowledge base.", "agent")
        return DatasetPayload(dataset=Dataset.of(dataset))

    @mutation("Change a dataset's settings.")
    async def dataset_settings_update(
        self, info: Info, id: ID, settings: DatasetSettingsInput
    ) -> DatasetPayload:
        dataset = await info.context.write(catalogue.update_settings, id, given(settings))
        return DatasetPayload(dataset=Dataset.of(dataset))

    @mutation(
        "Delete a dataset with its cases, eval runs and reports. A `CONFLICT` while a suite or "
        "unfinished work uses it."
    )
    async def dataset_delete(self, info: Info, id: ID) -> DatasetPayload:
        await info.context.write(deleting.delete_dataset, id)
        return DatasetPayload()

    @mutation("Add a file's cases and update those with a known id, all or none.")
    async def dataset_import(self, info: Info, id: ID, file: FileInput) -> DatasetPayload:
        loaded = await asyncio.to_thread(read_cases, file.content(), file.name)
        edited = await info.context.write(files.import_cases, id, loaded.records, file.name)
        edited.notes += loaded.notes
        return await payload_of(info, id, edited)

    @mutation("Export the cases as a file that imports back unchanged. The audit log records it.")
    async def dataset_export(self, info: Info, id: ID, format: ExportFormat) -> ExportPayload:
        return ExportPayload(content=await info.context.write(files.export_cases, id, format.value))
