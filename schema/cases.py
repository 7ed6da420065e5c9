"""A case, in one of its wordings."""

from typing import Any, cast

import strawberry
from strawberry.scalars import JSON

from models.datasets import CaseRevision
from rules.cases import Split
from schema.context import Info
from schema.runs import Message
from schema.views import Node, View, enum, field, node_type, resolved
from services.datasets import queries

enum(Split, "Whether the improver may read a case.")


@node_type("rev", queries.revisions_by_id)
@strawberry.type(description="A test question. Its id is that of this wording, and `key` lasts.")
class Case(Node, View[CaseRevision]):
    input: str = field("The question.")
    history: list[Message] = field("The turns before the question.")
    variables: JSON = field("Values for the instructions' variables.")
    reference_answer: str | None = field("A right answer, which the judge compares with.")
    counter_example: str | None = field("A wrong answer, which the answer must not resemble.")
    expected_documents: list[str] = field("The documents that a search should find.")
    tags: list[str] = field("Results are broken down by these.")
    note: str | None = field("For people.")
    must_pass: bool = field("Whether breaking it rules out a verdict of `BETTER`.")

    def __getattr__(self, name: str) -> Any:
        return self.row.id if name == "id" else getattr(self.row.content, name)

    @resolved("The `id` of its file, or one made from its question.")
    async def key(self, info: Info) -> str:
        return (await info.context.load(queries.cases_by_id, self.row.case_id)).key

    @resolved("Training or held out, in every version.")
    async def split(self, info: Info) -> Split:
        return (await info.context.load(queries.cases_by_id, self.row.case_id)).split

    @resolved("What the answer must satisfy.")
    def checks(self) -> list[JSON]:
        return [cast(JSON, check.stored()) for check in self.row.content.checks]

    @resolved("The tool calls that the agent must make.")
    def expected_tool_calls(self) -> JSON | None:
        expected = self.row.content.expected_tool_calls
        return cast(JSON, expected.stored()) if expected else None
