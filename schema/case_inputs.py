"""Cases as forms send them."""

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from rules.cases import Split
from schema.views import field, optional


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
