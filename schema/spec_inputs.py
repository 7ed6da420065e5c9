"""The parts of a spec, to write."""

import strawberry
from strawberry.scalars import JSON

from rules.spec import ApprovalMode
from schema.views import enum, field, optional

enum(ApprovalMode, "Which of an MCP server's tools wait for a person.")


@strawberry.input(description="A field that is left out stays, and null resets it.")
class ModelSettingsInput:
    temperature: float | None = optional("From 0 to 2.")
    top_p: float | None = optional("Above 0, up to 1.")
    max_tokens: int | None = optional("The most tokens in one reply.")
    timeout: float | None = optional("Seconds for one call.")
    parallel_tool_calls: bool | None = optional("Whether it may call several tools at once.")


@strawberry.input(description="A tool that the user's app implements.")
class AppToolInput:
    name: str = field("Letters, digits, `_` and `-`.")
    description: str = field("What the model is told about it.", default="")
    parameters: JSON | None = optional("A JSON schema of an object.")
    writes: bool = field("Whether it changes something.", default=True)


@strawberry.input(description="What the model is told in place of a tool's own wording.")
class ToolOverrideInput:
    tool: str = field("The tool's key.")
    name: str | None = optional("Another name.")
    description: str | None = optional("Another description.")


@strawberry.input(description="Another agent that can be asked.")
class SpecialistInput:
    name: str = field("The agent's name.")
    description: str = field("When the model should ask it.", default="")
    environment: str | None = optional("The environment that answers, if not the default one.")
    version: int | None = optional("A version that answers, whatever an environment serves.")


@strawberry.input(description="An MCP server whose tools the agent may use.")
class McpBindingInput:
    name: str = field("The server's name.")
    tools: list[str] | None = optional("The tools that are allowed. Null allows all.")
    approval: ApprovalMode = field("Which calls wait for a person.", default=ApprovalMode.WRITING)
