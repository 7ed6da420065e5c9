"""What event subscriptions deliver."""

from datetime import datetime

import strawberry
from strawberry import ID

from models.work import Event
from schema.agents import Agent
from schema.context import Info
from schema.datasets import Dataset
from schema.evals import EvalRun
from schema.views import Node, View, field, find_node, require_node, resolved


@strawberry.type
class Change(View[Event]):
    """The fields of every event."""

    kind: str = field("What happened, such as `published`. New kinds may be added.")
    created_at: datetime = field("When it happened.")

    @resolved("Pass it as `after` to go on after this event.")
    def cursor(self) -> str:
        return str(self.row.sequence)

    @resolved("The id of the part that changed, if there is one and the subscriber may see it.")
    async def subject_id(self, info: Info) -> ID | None:
        return ID(found.id) if (found := await find_node(info, self.row.subject_id)) else None

    @resolved("That part, as it is now.")
    async def subject(self, info: Info) -> Node | None:
        return await find_node(info, self.row.subject_id)


@strawberry.type(description="A change to an agent, or to something that belongs to it.")
class AgentEvent(Change):
    @resolved("The agent as it is now.")
    async def agent(self, info: Info) -> Agent:
        return await require_node(info, self.row.topic)


@strawberry.type(description="A change to a dataset, or to one of its eval runs.")
class DatasetEvent(Change):
    @resolved("The dataset as it is now.")
    async def dataset(self, info: Info) -> Dataset:
        return await require_node(info, self.row.topic)


@strawberry.type(description="A step of an eval run.")
class EvalRunEvent(Change):
    @resolved("The eval run as it is now.")
    async def eval_run(self, info: Info) -> EvalRun:
        return await require_node(info, self.row.topic)


@strawberry.type(description="A change to anything that the subscriber may see.")
class OrganisationEvent(Change):
    topic: ID = field("The id of what changed, which may be the organisation itself.")

    @resolved("What changed, as it is now.")
    async def node(self, info: Info) -> Node | None:
        return await find_node(info, self.row.topic)
