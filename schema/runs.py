"""Runs and ratings."""

from datetime import datetime
from decimal import Decimal

import strawberry
from strawberry.scalars import JSON

from models import runs as rows
from models.agents import Agent as AgentRow
from rules.conversation import CallOutcome, RunSource, RunStatus, Thumb
from rules.money import to_usd
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import Payload, result
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.runs import queries, recording
from services.runs.listing import SEARCHED, RunFilter, list_runs, newest_unsearched

enum(RunStatus, "How a run ended, or why it has not.")
enum(CallOutcome, "What became of a tool call. `REPLAYED` and `UNRECORDED` occur in evals.")
enum(RunSource, "Who asked.")
enum(Thumb, "A person's rating.")


@strawberry.type(description="An earlier turn of a conversation.")
class Message:
    role: str = field("`user` or `assistant`.")
    content: str = field("What was said.")


@strawberry.type(description="A call that an agent made.")
class ToolCall:
    name: str = field("The tool's own name, whatever the model was told.")
    arguments: JSON = field("Its arguments.")
    result: str | None = field("What it answered.")
    outcome: CallOutcome = field("Whether it was executed.")
    specialist: str | None = field("The specialist that made it, if the agent itself did not.")


@strawberry.type(description="A search result that an agent saw.")
class Passage:
    document: str = field("The document that it is from.")
    text: str = field("Its text.")


@strawberry.type(description="What one person thought of a run.")
class Rating(View[rows.Rating]):
    thumb: Thumb = field("Up or down.")
    comment: str | None = field("Why.")
    created_at: datetime = field("When it was first given.")


@node_type("run", queries.runs_by_id)
@strawberry.type(description="One answer by an agent.")
class Run(Node, View[rows.Run]):
    input: str = field("The question.")
    output: str | None = field("The answer, or as much of it as is written.")
    status: RunStatus = field("How it ended, or why it has not.")
    error: str | None = field("What went wrong.")
    source: RunSource = field("Who asked.")
    external_id: str | None = field("The id that the app gave it.")
    trace_id: str | None = field("The id of the app's trace.")
    version: int | None = field("The version that answered, if known.")
    end_user: str | None = field("The app's name for who asked.")
    conversation: str | None = field("The app's name for the conversation.")
    history: list[Message] = field("The turns before the question.")
    variables: JSON = field("The values of the instructions' variables.")
    tool_calls: list[ToolCall] = field("The calls that it made, in order.")
    passages: list[Passage] = field("What its searches found.")
    input_tokens: int = field("Tokens read.")
    output_tokens: int = field("Tokens written.")
    latency_ms: int | None = field("Time spent on answering, without waiting for a turn.")
    created_at: datetime = field("When it ran.")

    @resolved("What it cost.")
    def cost_usd(self) -> Decimal:
        return to_usd(self.row.cost)

    @resolved("The names of the skills that it loaded.")
    def skills(self) -> list[str]:
        return self.row.skills or []

    @resolved("The names of the context files in its prompt.")
    def context_files(self) -> list[str]:
        return self.row.context_files or []

    @resolved("The runs of the specialists that it asked. Their cost is part of its own.")
    async def delegates(self, info: Info) -> list["Run"]:
        return [Run.of(x) for x in await info.context.load(queries.delegates_by_run, self.row.id)]

    @resolved("What people thought of it.")
    async def ratings(self, info: Info) -> list[Rating]:
        return [Rating.of(x) for x in await info.context.load(queries.ratings_by_run, self.row.id)]

    @resolved("The agent that answered.")
    async def agent(self, info: Info) -> Agent | None:
        return await find_node(info, self.row.agent_id)


@strawberry.type(description="A page of runs: 50 unless `first` asks for up to 1,000.")
class RunConnection(Connection[Run]):
    agent_id: strawberry.Private[str]
    wanted: strawberry.Private[RunFilter]

    @resolved("False if older runs than `among` allows were neither searched nor counted.")
    async def searched_all(self, info: Info) -> bool:
        return not await info.context.read(newest_unsearched, self.agent_id, self.wanted)


@extends(Agent)
class AgentRuns(View[AgentRow]):
    @resolved(
        "Its runs, newest first. A run that names no `version` counts for the one that production "
        "served then. `text` is looked for in the question and the answer, `among` so many of the "
        "source's newest runs, or with null in all. Needs `runs:view`."
    )
    async def runs(
        self,
        info: Info,
        first: int | None = None,
        after: str | None = None,
        source: RunSource = RunSource.PRODUCTION,
        status: RunStatus | None = None,
        rated: Thumb | None = None,
        conversation: str | None = None,
        text: str | None = None,
        among: int | None = SEARCHED,
        version: int | None = None,
    ) -> RunConnection:
        agent_id = self.row.id
        wanted = RunFilter(source, status, rated, version, conversation, text, among)
        page = await connect(info, Run.of, lambda tx: list_runs(tx, agent_id, wanted), first, after)
        return RunConnection(**vars(page), agent_id=agent_id, wanted=wanted)


@strawberry.type(description="What became of recorded runs.")
class RecordedRuns(View[recording.Recorded]):
    added: int = field("New runs.")
    rated: int = field("Known runs whose rating changed.")
    unchanged: int = field("Runs that were already there.")
    notes: list[str] = field("What else the user should know, such as unknown columns.")


@strawberry.type(description="The result of recording runs.")
class RunsPayload(Payload):
    recorded: RecordedRuns | None = result("The counts.")


@strawberry.type(description="The result of a change to a run.")
class RunPayload(Payload):
    run: Run | None = result("The run, if the caller may read it.")
