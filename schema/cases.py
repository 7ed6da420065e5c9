"""A case, in one of its wordings."""

from collections.abc import Awaitable
from typing import Any, cast

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from models import datasets as rows
from rules.cases import Split
from schema.context import Info
from schema.runs import Message, Run, ToolCall
from schema.views import Node, View, enum, field, find_node, node_type, optional, resolved
from services.datasets import queries

enum(Split, "Whether the improver may read a case.")


@strawberry.interface(description="What cases and their drafts both hold.")
class CaseFields:
    input: str = field("The question.")
    history: list[Message] = field("The turns before the question.")
    variables: JSON = field("Values for the instructions' variables.")
    reference_answer: str | None = field("A right answer, which the judge compares with.")
    counter_example: str | None = field("A wrong answer, which the answer must not resemble.")
    expected_documents: list[str] = field("The documents that a search should find.")
    tags: list[str] = field("Results are broken down by these.")
    note: str | None = field("For people.")
    must_pass: bool = field("Whether breaking it rules out a verdict of `BETTER`.")
    recording: list[ToolCall] = field("Calls that answer the tools which an eval may not run.")

    @resolved("What the answer must satisfy.")
    def checks(self: Any) -> list[JSON]:
        return [cast(JSON, check.stored()) for check in self.row.content.checks]

    @resolved("The tool calls that the agent must make.")
    def expected_tool_calls(self: Any) -> JSON | None:
        expected = self.row.content.expected_tool_calls
        return cast(JSON, expected.stored()) if expected else None


@node_type("rev", queries.revisions_by_id)
@strawberry.type(description="A test question. Its id is that of this wording, and `key` lasts.")
class Case(Node, CaseFields, View[rows.CaseRevision]):
    def __getattr__(self, name: str) -> Any:
        return self.row.id if name == "id" else getattr(self.row.content, name)

    def _lasting(self, info: Info) -> Awaitable[rows.Case]:
        return info.context.load(queries.cases_by_id, self.row.case_id)

    @resolved("The `id` of its file, or one that Redraft made.")
    async def key(self, info: Info) -> str:
        return (await self._lasting(info)).key

    @resolved("Training or held out, in every version.")
    async def split(self, info: Info) -> Split:
        return (await self._lasting(info)).split

    @resolved("Whether it stands for the ordinary conversations, which a change must not break.")
    async def keep_working(self, info: Info) -> bool:
        return (await self._lasting(info)).keep_working

    @resolved("Whether a person entered, imported, changed or confirmed it.")
    async def reviewed(self, info: Info) -> bool:
        return (await self._lasting(info)).reviewed

    @resolved("The conversation that it came from, if the caller may read it.")
    async def source_run(self, info: Info) -> Run | None:
        return await find_node(info, (await self._lasting(info)).source_run_id)

    @resolved("Whether this is the wording of the dataset's latest version.")
    def current(self) -> bool:
        return self.row.until is None


@strawberry.input(description="A turn before a case's question.")
class CaseTurnInput:
    role: str = field("`user` or `assistant`.")
    content: str = field("What was said.")


@strawberry.input(description="A call that the agent must make.")
class ExpectedCallInput:
    name: str = field("The tool.")
    arguments: JSON | None = optional("Arguments that must have these values.")


@strawberry.input(description="The calls that the agent must make. None means that it makes none.")
class ExpectedToolCallsInput:
    calls: list[ExpectedCallInput] = field("The calls.")
    order: str = field("`any_order`, `in_order` or `exact`.", default="any_order")


@strawberry.input(description="A case's fields. One that is left out stays, and null resets it.")
class CaseFieldsInput:
    input: str | None = optional("The question. A case needs one.")
    history: list[CaseTurnInput] | None = optional("The turns before the question.")
    variables: JSON | None = optional("Values for the instructions' variables.")
    reference_answer: str | None = optional("A right answer, which the judge compares with.")
    counter_example: str | None = optional("A wrong answer, which the answer must not resemble.")
    expected_tool_calls: ExpectedToolCallsInput | None = optional("The calls that must be made.")
    expected_documents: list[str] | None = optional("The documents that a search should find.")
    checks: list[JSON] | None = optional("What the answer must satisfy, as `Case.checks` gives it.")
    tags: list[str] | None = optional("Results are broken down by these.")
    note: str | None = optional("For people.")
    must_pass: bool | None = optional("Whether breaking it rules out a verdict of `BETTER`.")
    recording: list[JSON] | None = optional("Tool calls with `name`, `arguments` and `result`.")
    keep_working: bool | None = optional("Whether it stands for the ordinary conversations.")


@strawberry.input(description="A new case.")
class CaseCreateInput(CaseFieldsInput):
    key: str | None = optional("Its `id` in files. By default one is made.")
    split: Split | None = optional("By default it is drawn, by the dataset's held-out share.")


@strawberry.input(description="A change to a case.")
class CaseUpdateInput(CaseFieldsInput):
    id: ID = field("The wording that was read. If the case has changed since, that is a conflict.")
