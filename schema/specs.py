"""An agent's spec, to read and to write."""

import asyncio

import strawberry
from strawberry import Parent
from strawberry.scalars import JSON

from rules import spec, tools
from rules.spec import ApprovalMode
from rules.tools import ToolKind
from schema import spec_inputs as inputs
from schema.capabilities import Capabilities, CapabilitiesInput
from schema.context import Info
from schema.views import View, enum, field, optional, resolved
from services.runs.servers import listings_by_name

enum(ToolKind, "Who carries a tool's calls out.")


@strawberry.type(description="How the model is called.")
class ModelSettings:
    temperature: float | None = field("From 0 to 2.")
    top_p: float | None = field("Above 0, up to 1.")
    max_tokens: int = field("The most tokens in one reply.")
    timeout: float = field("Seconds for one call.")
    parallel_tool_calls: bool | None = field("Whether the model may call several tools at once.")


@strawberry.type(description="A tool that the user's app implements.")
class AppTool:
    name: str = field("Its own name.")
    description: str = field("What the model is told about it.")
    parameters: JSON = field("A JSON schema.")
    writes: bool = field("Whether it changes something.")


@strawberry.type(description="What the model is told in place of a tool's own wording.")
class ToolOverride:
    tool: str = field("The tool's key.")
    name: str | None = field("Another name.")
    description: str | None = field("Another description.")


@strawberry.type(description="Another agent that can be asked.")
class Specialist:
    name: str = field("The agent's name.")
    description: str = field("When the model should ask it.")
    environment: str | None = field("The environment that answers, if not the default one.")
    version: int | None = field("A version that answers, whatever an environment serves.")


@strawberry.type(description="An MCP server whose tools the agent may use.")
class McpBinding:
    name: str = field("The server's name.")
    tools: list[str] | None = field("The tools that are allowed. Null allows all.")
    approval: ApprovalMode = field("Which calls wait for a person.")


@strawberry.type(description="A tool as the model is offered it.")
class OfferedTool(View[tools.Tool]):
    key: str = field("What overrides and approvals call it: its name, or `SERVER.TOOL`.")
    kind: ToolKind = field("Who carries its calls out.")
    name: str = field("What runs and checks call it.")
    shown_name: str = field("What the model calls it.")
    description: str = field("What the model is told about it.")
    parameters: JSON = field("A JSON schema.")
    writes: bool = field("Whether it changes something, or has not said that it does not.")
    needs_approval: bool = field("Whether its calls wait for a person.")
    isolated: bool = field("Whether evals leave it unexecuted.")


@strawberry.type(description="Everything that decides how an agent answers.")
class Spec(View[spec.Spec]):
    description: str = field("What the agent is for. It is not sent to the model.")
    instructions: str = field("The system text. It may hold `{{variables}}`.")
    model: str = field("The name of a model profile.")
    model_settings: ModelSettings = field("How the model is called.")
    max_steps: int = field("The most replies of the model in one run.")
    tools: list[AppTool] = field("The tools that the user's app implements.")
    capabilities: Capabilities = field("What Redraft adds.")
    approvals: list[str] = field("The keys of tools whose calls wait for a person.")
    specialists: list[Specialist] = field("Other agents that it can ask.")
    knowledge: list[str] = field("The names of the knowledge bases that it searches.")
    skills: list[str] = field("The names of the skills that it can load.")
    context_files: list[str] = field("The names of the context files in its prompt.")
    mcp_servers: list[McpBinding] = field("The MCP servers whose tools it may use.")
    endpoint: str | None = field("The endpoint that answers, for an agent in the user's own code.")

    @resolved("Other names and descriptions for tools.", name="toolOverrides")
    @staticmethod
    def listed_overrides(root: Parent[spec.Spec]) -> list[ToolOverride]:
        return [ToolOverride(tool=key, **dict(x)) for key, x in root.tool_overrides.items()]

    @resolved("Every tool that the model gets, with MCP servers' tools as they were last listed.")
    @staticmethod
    async def offered_tools(root: Parent[spec.Spec], info: Info) -> list[OfferedTool]:
        names = [binding.name for binding in root.mcp_servers]
        found = await asyncio.gather(*(info.context.find(listings_by_name, x) for x in names))
        listings = {name: listed or () for name, listed in zip(names, found, strict=True)}
        return [OfferedTool.of(tool) for tool in tools.tools_of(root, listings)]

    @resolved("The same spec with the keys of a project file, without defaults.")
    @staticmethod
    def json(root: Parent[spec.Spec]) -> JSON:
        return JSON(root.stored())


@strawberry.input(description="A field that is left out stays, null resets it, a list replaces.")
class SpecInput:
    description: str | None = optional("What the agent is for.")
    instructions: str | None = optional("The system text.")
    model: str | None = optional("The name of a model profile.")
    model_settings: inputs.ModelSettingsInput | None = optional("How the model is called.")
    max_steps: int | None = optional("The most replies of the model in one run.")
    tools: list[inputs.AppToolInput] | None = optional("The tools that the app implements.")
    tool_overrides: list[inputs.ToolOverrideInput] | None = optional("Other wording for tools.")
    capabilities: CapabilitiesInput | None = optional("What Redraft adds.")
    approvals: list[str] | None = optional("The keys of tools whose calls wait for a person.")
    specialists: list[inputs.SpecialistInput] | None = optional("Other agents that it can ask.")
    knowledge: list[str] | None = optional("The names of knowledge bases.")
    skills: list[str] | None = optional("The names of skills.")
    context_files: list[str] | None = optional("The names of context files.")
    mcp_servers: list[inputs.McpBindingInput] | None = optional("Needs `connections:manage`.")
    endpoint: str | None = optional("The name of an endpoint. Needs `connections:manage`.")
