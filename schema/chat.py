"""Live runs: what starts one, what it waits for, and the spec that an app reads."""

from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from models import chats as rows
from models.agents import Agent as AgentRow
from models.chats import ApprovalState
from models.runs import Run as RunRow
from schema.agents import Agent
from schema.context import Info
from schema.payloads import Payload, result
from schema.run_inputs import MessageInput
from schema.runs import Run
from schema.spec_inputs import AppToolInput
from schema.views import Node, View, enum, extends, field, find_node, node_type, optional, resolved
from services.runs import approvals, chat
from services.runs.serving import served_spec
from services.runs.transcript import Call

enum(ApprovalState, "`WITHDRAWN` means that the run ended first.")


@strawberry.input(description="A question for an agent.")
class ChatInput:
    input: str = field("The question.")
    history: list[MessageInput] | None = optional("Left out, `conversation` is continued.")
    variables: JSON | None = optional("An object with a text for each variable.")
    draft: bool = field("Run the draft, as a test, instead of an environment.", default=False)
    environment: str | None = optional("The environment that answers, if not the default one.")
    user: str | None = optional("The app's name for who asks. Memory is kept for each.")
    conversation: str | None = optional("A name for the conversation.")
    tools: list[AppToolInput] | None = optional("Tools of the caller, beside those of the spec.")


@strawberry.input(description="What the caller's app answered to a call.")
class ToolResultInput:
    call: ID = field("The id in `requestedCalls`.")
    result: str = field("What the model is told.")


@strawberry.type(description="A call that the caller's app is to carry out.")
class RequestedCall(View[Call]):
    id: ID = field("Name it when giving the result.")
    name: str = field("The tool's own name.")
    arguments: JSON = field("They fit the tool's schema.")


@node_type("call", approvals.approvals_by_id)
@strawberry.type(description="A tool call that a person must allow.")
class Approval(Node, View[rows.Approval]):
    tool: str = field("The tool's key.")
    arguments: JSON = field("Exactly what it is called with, if approved.")
    state: ApprovalState = field("Whether it was decided.")
    note: str | None = field("What the person said. The model reads it after a denial.")
    decided_by: ID | None = field("The member who decided.")
    decided_at: datetime | None = field("When.")
    created_at: datetime = field("Since when it has waited.")

    @resolved("The run that made the call.")
    async def run(self, info: Info) -> Run | None:
        return await find_node(info, self.row.run_id)


@strawberry.type(description="The result of deciding on a call.")
class ApprovalPayload(Payload):
    approval: Approval | None = result("The approval.")


@extends(Run)
class RunWaits(View[RunRow]):
    @resolved("Its calls that needed a person's approval, in order.")
    async def approvals(self, info: Info) -> list[Approval]:
        found = await info.context.load(approvals.approvals_by_run, self.row.id)
        return [Approval.of(each) for each in found]

    @resolved("While it is `AWAITING_TOOL_RESULTS`, the calls that the caller's app must answer.")
    async def requested_calls(self, info: Info) -> list[RequestedCall]:
        found = await info.context.load(chat.requested_calls, self.row.id)
        return [RequestedCall.of(call) for call in found]


@strawberry.type(description="A skill or a context file, with its current body.")
class ServedText:
    name: str = field("Its name.")
    description: str = field("What it is for.")
    body: str = field("Its text.")


@strawberry.type(description="What an app needs in order to answer as an environment would.")
class ServedSpec(View[dict[str, Any]]):
    @resolved("The version. Report it with each run.")
    def version(self) -> int:
        return self.row["version"]

    @resolved("The system text. It may hold `{{variables}}`.")
    def instructions(self) -> str:
        return self.row["instructions"]

    @resolved("What belongs in every prompt.")
    def context_files(self) -> list[ServedText]:
        return [ServedText(**text) for text in self.row["context_files"]]

    @resolved("Instructions to load on demand.")
    def skills(self) -> list[ServedText]:
        return [ServedText(**text) for text in self.row["skills"]]

    @resolved("All of it, in the form that the agent's endpoint is sent.")
    def json(self) -> JSON:
        return JSON(self.row)


@extends(Agent)
class AgentServing(View[AgentRow]):
    @resolved("What an environment serves, for an app. Needs the right to run the agent.")
    async def served_spec(self, info: Info, environment: str | None = None) -> ServedSpec | None:
        return ServedSpec.of(await info.context.read(served_spec, self.row.id, environment))
