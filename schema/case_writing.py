"""The case writer's estimates, work and drafts."""

from datetime import datetime
from decimal import Decimal
from typing import Any

import strawberry

import schema.evals  # noqa: F401 - it describes `WorkStatus`, which must come before any use
from models import case_drafts as rows
from models.agents import Agent as AgentRow
from models.datasets import Dataset as DatasetRow
from rules.money import to_usd
from rules.progress import WorkStatus
from schema.agents import Agent
from schema.cases import CaseFields
from schema.connections import Connection, connect
from schema.context import Info
from schema.datasets import Dataset
from schema.payloads import Payload, result
from schema.runs import Run
from schema.spending import Estimate
from schema.views import Node, View, enum, extends, field, find_node, given, node_type, resolved
from services.datasets import drafts, writing
from services.datasets.writing_plan import (
    FIRST_SET,
    Wish,
    WritingPlan,
    plan_first_set,
    plan_writing,
)
from services.spending.caps import spent_on

enum(rows.DraftState, "What became of a drafted case.", "CaseDraftState")


@strawberry.input(description="What to write cases from. Each number is the most that is wanted.")
class CaseSourcesInput:
    rated_down: int = field("Rated-down answers, which get a drafted criterion.", default=0)
    rated_up: int = field("Rated-up answers, which become the reference.", default=0)
    keep_working: int = field("Ordinary runs, drawn at random.", default=0)
    topics: list[str] = field("Topics to write new questions about.", default_factory=list)
    per_topic: int = field("Questions for each topic.", default=5)


def wish_of(sources: CaseSourcesInput | None) -> Wish:
    return Wish.parse(given(sources)) if sources else FIRST_SET


@strawberry.type(description="What the case writer would read, write and cost.")
class WritingEstimate(Estimate):
    model: str = field("The model profile that writes.")
    rated_down: int = field("Rated-down answers that it would read.")
    rated_up: int = field("Rated-up answers that would become cases, at no cost.")
    keep_working: int = field("Ordinary runs that would become cases, at no cost.")
    cases: int = field("The most cases that it would write, with those from topics.")

    @staticmethod
    def of(plan: WritingPlan) -> "WritingEstimate":
        return WritingEstimate(
            **Estimate.amounts(plan.price),
            model=plan.model.name,
            rated_down=plan.found.rated_down,
            rated_up=plan.found.rated_up,
            keep_working=plan.found.keep_working,
            cases=plan.cases,
        )


@node_type("wri", writing.writings_by_id)
@strawberry.type(description="One request to the case writer.")
class CaseWriting(Node, View[rows.CaseWriting]):
    status: WorkStatus = field("How far it is.")
    reason: str | None = field("Why it paused or failed.")
    model: str = field("The model profile that writes.")
    topics: list[str] = field("The topics that were asked for.")
    planned: int = field("The most cases that it writes.")
    written: int = field("The cases or drafts that it stored.")
    summary: str | None = field("Its result in words.")
    created_at: datetime = field("When it was started.")
    finished_at: datetime | None = field("When it ended.")

    @resolved("The dataset that it writes for.")
    async def dataset(self, info: Info) -> Dataset | None:
        return await find_node(info, self.row.dataset_id)

    @resolved("What it has cost so far.")
    async def cost_usd(self, info: Info) -> Decimal:
        return to_usd(await info.context.load(spent_on, self.row.id))


@node_type("cdr", drafts.drafts_by_id)
@strawberry.type(description="A case that the case writer drafted. It counts once it is confirmed.")
class CaseDraft(Node, CaseFields, View[rows.CaseDraft]):
    state: rows.DraftState = field("Whether it still waits.")
    keep_working: bool = field("Whether it stands for the ordinary conversations.")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.row if hasattr(self.row, name) else self.row.content, name)

    @resolved("The conversation that it was written from.")
    async def source_run(self, info: Info) -> Run | None:
        return await find_node(info, self.row.source_run_id)


@extends(Dataset)
class DatasetWriting(View[DatasetRow]):
    @resolved("What `casesWrite` would do and cost.")
    async def writing_estimate(
        self, info: Info, sources: CaseSourcesInput
    ) -> WritingEstimate | None:
        plan = await info.context.read(plan_writing, self.row.id, wish_of(sources))
        return WritingEstimate.of(plan)

    @resolved("The requests to its case writer, newest first.")
    async def writings(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[CaseWriting]:
        return await connect(
            info, CaseWriting.of, lambda tx: writing.list_writings(tx, self.row.id), first, after
        )

    @resolved("The drafted cases that wait for a person, oldest first.")
    async def drafts(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[CaseDraft]:
        return await connect(
            info, CaseDraft.of, lambda tx: drafts.list_drafts(tx, self.row.id), first, after
        )


@extends(Agent)
class AgentFirstSet(View[AgentRow]):
    @resolved("What `datasetGenerate` would do and cost.")
    async def dataset_estimate(
        self, info: Info, sources: CaseSourcesInput | None = None
    ) -> WritingEstimate | None:
        plan = await info.context.read(plan_first_set, self.row.id, wish_of(sources))
        return WritingEstimate.of(plan)


@strawberry.type(description="The result of starting or steering the case writer.")
class CaseWritingPayload(Payload):
    writing: CaseWriting | None = result("The request.")


@strawberry.type(description="The result of changing a drafted case.")
class CaseDraftPayload(Payload):
    draft: CaseDraft | None = result("The draft.")
