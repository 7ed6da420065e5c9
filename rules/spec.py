"""What an agent is, and what one side of an eval run answers with."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from rules.capabilities import BUILT_IN_TOOLS, Capabilities
from rules.values import JsonObject, Name, Text, Value

MAX_INSTRUCTIONS = 1_000_000
MAX_BINDINGS = 128
DEFAULT_MAX_TOKENS = 4096
DEFAULT_TIMEOUT_SECONDS = 120.0


def tool_name(text: str) -> str:
    """The nearest name that every provider accepts for a tool."""
    return re.sub(r"^(?=[\d-])|[^A-Za-z0-9_-]", "_", text)[:64]


def _valid_tool_name(name: str) -> str:
    if not name or name != tool_name(name):
        raise ValueError("start with a letter, and use at most 64 letters, digits, '_' and '-'")
    return name


ToolName = Annotated[str, AfterValidator(_valid_tool_name)]
Description = Annotated[Text, Field(max_length=10_000)]
Body = Annotated[Text, Field(max_length=MAX_INSTRUCTIONS)]
Names = Annotated[tuple[Name, ...], Field(max_length=MAX_BINDINGS)]


class ModelSettings(Value):
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    max_tokens: Annotated[int, Field(gt=0, le=1_000_000)] = DEFAULT_MAX_TOKENS
    timeout: Annotated[float, Field(gt=0, le=3600)] = DEFAULT_TIMEOUT_SECONDS
    parallel_tool_calls: bool | None = None


class AppTool(Value):
    """A tool that the user's app implements."""

    name: ToolName
    description: Description = ""
    parameters: JsonObject = Field(default_factory=lambda: {"type": "object", "properties": {}})
    """A JSON schema."""
    writes: bool = True


class ToolOverride(Value):
    """What the model is told in place of a tool's own name or description."""

    name: ToolName | None = None
    description: Description | None = None


class Binding(Value):
    """It may be written as its name alone."""

    name: Name

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class ApprovalMode(StrEnum):
    """Which of a server's tools wait for a person, from the loosest to the strictest."""

    NEVER = "never"
    WRITING = "writing"
    ALWAYS = "always"


class McpBinding(Binding):
    tools: Annotated[tuple[Text, ...], Field(max_length=MAX_BINDINGS)] | None = None
    """The tools that are allowed. None allows all."""
    approval: ApprovalMode = ApprovalMode.WRITING

    def within(self, other: "McpBinding") -> bool:
        """Whether it allows nothing that the other does not."""
        strictness = list(ApprovalMode).index
        fewer = other.tools is None or (self.tools is not None and {*self.tools} <= {*other.tools})
        return fewer and strictness(self.approval) >= strictness(other.approval)


class Specialist(Binding):
    """Another agent, which can be asked through a tool."""

    description: Description = ""
    environment: Name | None = None
    version: Annotated[int, Field(gt=0, lt=2**31)] | None = None
    """A pinned version answers whatever an environment serves."""

    @property
    def tool(self) -> str:
        return tool_name(f"ask_{self.name}")


class Spec(Value):
    """A tool's key is its own name, or `SERVER.TOOL` for a tool of an MCP server."""

    description: Description = ""
    instructions: Body = ""
    model: Name
    """The name of a model profile."""
    model_settings: ModelSettings = ModelSettings()
    max_steps: Annotated[int, Field(gt=0, le=200)] = 10
    tools: tuple[AppTool, ...] = Field(default=(), max_length=MAX_BINDINGS)
    tool_overrides: dict[Text, ToolOverride] = Field(default_factory=dict, max_length=1000)
    """By a tool's key."""
    capabilities: Capabilities = Capabilities()
    approvals: tuple[Text, ...] = Field(default=(), max_length=1000)
    """The keys of tools whose calls wait for a person."""
    specialists: tuple[Specialist, ...] = Field(default=(), max_length=MAX_BINDINGS)
    knowledge: Names = ()
    skills: Names = ()
    context_files: Names = ()
    mcp_servers: tuple[McpBinding, ...] = Field(default=(), max_length=MAX_BINDINGS)
    endpoint: Name | None = None
    """The connection to the app that answers, for an agent in the user's own code."""

    @field_validator("tool_overrides", mode="before")
    @classmethod
    def _listed_overrides(cls, data: Any) -> Any:
        """GraphQL has no maps, so there each override names its tool."""
        if isinstance(data, list) and all(isinstance(x, dict) and "tool" in x for x in data):
            return {str(x["tool"]): {k: v for k, v in x.items() if k != "tool"} for x in data}
        return data

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        own = [*BUILT_IN_TOOLS, *(t.name for t in self.tools), *(s.tool for s in self.specialists)]
        shown = {key: key for key in own}
        shown |= {key: new.name for key, new in self.tool_overrides.items() if new.name}
        _once("tools", own)
        _once("tool_overrides", shown.values())
        _once("mcp_servers", (server.name for server in self.mcp_servers))
        for place in ("knowledge", "skills", "context_files"):
            _once(place, getattr(self, place))
        for place in ("approvals", "tool_overrides"):
            self._require_tools(place, own)
        return self

    def _require_tools(self, place: str, own: list[str]) -> None:
        """A mistyped approval would let the tool run unasked."""
        servers = tuple(f"{server.name}." for server in self.mcp_servers)
        for key in getattr(self, place):
            if key not in own and not key.startswith(servers):
                raise ValueError(
                    f"{place}: the agent has no tool '{key}'. Write an MCP tool as SERVER.TOOL"
                )


def _once(place: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{place}: the name '{name}' is used twice")


class NamedText(Value):
    """A skill, a context file or a document, as an agent reads it."""

    name: Text
    description: Description = ""
    body: Body


class Candidate(Value):
    """One side of any check: a spec, and whatever is overridden around it for that run only."""

    spec: Spec
    skill_bodies: dict[Name, Body] = Field(default_factory=dict)
    temporary_skills: tuple[NamedText, ...] = ()
    context_bodies: dict[Name, Body] = Field(default_factory=dict)
    extra_context: tuple[NamedText, ...] = ()
    extra_documents: tuple[NamedText, ...] = ()
    """Searched together with the bound knowledge bases."""
