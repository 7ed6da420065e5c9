"""Datasets and cases."""

from datetime import datetime
from enum import Enum
from typing import cast

import strawberry
from strawberry.scalars import JSON

from models import datasets as rows
from models.columns import Resource as ResourceRow
from rules import datasets
from rules.cases import Split
from schema.agents import Agent
from schema.cases import Case
from schema.connections import Connection, connect
from schema.context import Info
from schema.knowledge import KnowledgeBase
from schema.members import Member, maybe_member
from schema.payloads import Payload, result
from schema.sharing import Resource
from schema.views import View, extends, field, find_node, node_type, optional, resolved
from services.access.policy import visible
from services.datasets import browsing, catalogue, editing, queries


@strawberry.type(description="What holds for all cases of a dataset.")
class DatasetSettings(View[datasets.DatasetSettings]):
    judge_model: str | None = field("The judge's model profile. Null means the agent's.")
    judge_instructions: str = field("Further instructions for the judge.")
    improver_model: str | None = field("The improver's model profile. Null means the agent's.")
    improver_instructions: str = field("Further instructions for the improver.")
    case_writer_model: str | None = field("The case writer's profile. Null means the agent's.")
    case_writer_instructions: str = field("Further instructions for the case writer.")
    held_out_share: float = field("The share of future cases that is held out.")
    keep_working_share: float | None = field("How much of production is fine. Null: measured.")

    @resolved("Checks that are added to every case.")
    def checks(self) -> list[JSON]:
        return cast(list[JSON], self.row.stored().get("checks", []))


@strawberry.input(description="A field that is left out stays, and null resets it.")
class DatasetSettingsInput:
    checks: list[JSON] | None = optional("Checks that are added to every case.")
    judge_model: str | None = optional("The judge's model profile.")
    judge_instructions: str | None = optional("Further instructions for the judge.")
    improver_model: str | None = optional("The improver's model profile.")
    improver_instructions: str | None = optional("Further instructions for the improver.")
    held_out_share: float | None = optional("The share of future cases that is held out.")
    case_writer_model: str | None = optional("The case writer's model profile.")
    case_writer_instructions: str | None = optional("Further instructions for the case writer.")
    keep_working_share: float | None = optional("How much of production is fine, if it is known.")


@strawberry.type(description="One change to a dataset's cases.")
class DatasetVersion(View[rows.DatasetVersion]):
    number: int = field("From 1.")
    added: int = field("Cases added.")
    changed: int = field("Cases changed.")
    removed: int = field("Cases removed.")
    created_at: datetime = field("When.")

    @resolved("Who made it.")
    async def created_by(self, info: Info) -> Member | None:
        return await maybe_member(info, self.row.created_by)


@strawberry.type(description="The cases of a dataset's latest version.")
class CaseCounts(View[browsing.CaseCounts]):
    total: int = field("All of them.")
    held_out: int = field("Those that are held out. The others are for training.")
    keep_working: int = field("Those that stand for the ordinary conversations.")
    unreviewed: int = field("Those that no person has looked at.")


@strawberry.type(description="A tag, and how often it is used.")
class TagCount(View[browsing.TagCount]):
    name: str = field("The tag.")
    cases: int = field("The cases that have it.")


@node_type("set", lambda tx, ids: visible(tx, rows.Dataset, ids))
@strawberry.type(description="Test questions for an agent, or for the search of a knowledge base.")
class Dataset(Resource, View[rows.Dataset]):
    version: int = field("Grows with each change to its cases.")
    created_at: datetime = field("When it was created.")

    @resolved("What holds for all of its cases.")
    def settings(self) -> DatasetSettings:
        return DatasetSettings.of(self.row.settings)

    @resolved("The agent that it tests, if the caller may see it.")
    async def agent(self, info: Info) -> Agent | None:
        return await find_node(info, self.row.agent_id)

    @resolved("The knowledge base whose search it tests, if the caller may see it.")
    async def knowledge_base(self, info: Info) -> KnowledgeBase | None:
        return await find_node(info, self.row.knowledge_base_id)

    @resolved("How many cases it has.")
    async def counts(self, info: Info) -> CaseCounts:
        return CaseCounts.of(await info.context.load(browsing.counts_by_dataset, self.row.id))

    @resolved("The tags of its cases, the most frequent first.")
    async def tags(self, info: Info) -> list[TagCount]:
        found = await info.context.load(browsing.tags_by_dataset, self.row.id)
        return [TagCount.of(tag) for tag in found]

    @resolved("The share of production that its keep-working cases stand for, if that is known.")
    async def keep_working_share(self, info: Info) -> float | None:
        return await info.context.read(queries.keep_working_share, self.row)

    @resolved(
        "Its cases in the order of entry, now or in an earlier version. `text` is looked for in "
        "the key, the question, the reference answer and the note, in any letter case."
    )
    async def cases(
        self,
        info: Info,
        first: int | None = None,
        after: str | None = None,
        split: Split | None = None,
        version: int | None = None,
        tag: str | None = None,
        text: str | None = None,
        reviewed: bool | None = None,
        keep_working: bool | None = None,
    ) -> Connection[Case]:
        wanted = browsing.CaseFilter(split, tag, text, reviewed, keep_working)
        return await connect(
            info,
            Case.of,
            lambda tx: browsing.list_cases(tx, self.row.id, wanted, version),
            first,
            after,
        )

    @resolved("Its versions, newest first.")
    async def versions(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[DatasetVersion]:
        return await connect(
            info,
            DatasetVersion.of,
            lambda tx: queries.list_dataset_versions(tx, self.row.id),
            first,
            after,
        )


@extends(Agent, KnowledgeBase)
class Tested(View[ResourceRow]):
    @resolved("The datasets that test it, by name.")
    async def datasets(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Dataset]:
        return await connect(
            info, Dataset.of, lambda tx: catalogue.list_datasets(tx, self.row.id), first, after
        )


@strawberry.type(description="What a change did to a dataset's cases.")
class CaseChanges(View[editing.Edited]):
    added: int = field("Cases added.")
    changed: int = field("Cases changed.")
    removed: int = field("Cases removed.")
    notes: list[str] = field("What else the user should know, such as unknown columns.")


@strawberry.type(description="The result of a change to a dataset.")
class DatasetPayload(Payload):
    dataset: Dataset | None = result("The dataset.")
    changes: CaseChanges | None = result("What happened to its cases, if they were touched.")


async def payload_of(
    info: Info, dataset_id: str, edited: editing.Edited | None = None
) -> DatasetPayload:
    dataset = await find_node(info, dataset_id)
    return DatasetPayload(dataset=dataset, changes=CaseChanges.maybe(edited))


@strawberry.enum(description="The format of an export.")
class ExportFormat(Enum):
    CSV = "csv"
    JSONL = "jsonl"


@strawberry.type(description="The result of an export.")
class ExportPayload(Payload):
    content: str | None = result("The file.")
