"""Changes to agents, datasets and eval runs, and to everything at once."""

from collections.abc import AsyncIterator

import strawberry
from strawberry import ID

from schema.agents import Agent
from schema.context import Info
from schema.datasets import Dataset
from schema.evals import EvalRun
from schema.events import AgentEvent, DatasetEvent, EvalRunEvent, OrganisationEvent
from subscriptions.feeds import Feed, existing, subscription


@strawberry.type
class Subscriptions:
    @subscription(AgentEvent, "Each change to an agent: its draft, versions, runs and suggestions.")
    async def agent_changed(
        self, info: Info, id: ID, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(AgentEvent, await existing(info, Agent, id), after)

    @subscription(DatasetEvent, "Each change to a dataset: its cases, settings and eval runs.")
    async def dataset_changed(
        self, info: Info, id: ID, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(DatasetEvent, await existing(info, Dataset, id), after)

    @subscription(EvalRunEvent, "An eval run's progress, and each change of its status.")
    async def eval_run_changed(
        self, info: Info, id: ID, after: str | None = None
    ) -> AsyncIterator[Feed]:
        yield Feed(EvalRunEvent, await existing(info, EvalRun, id), after)

    @subscription(OrganisationEvent, "Each change to anything that the caller may see.")
    async def organisation_changed(self, after: str | None = None) -> AsyncIterator[Feed]:
        yield Feed(OrganisationEvent, None, after)
