"""The tools that a spec offers to its model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from rules.capabilities import (
    FETCH_TOOL,
    FORGET_TOOL,
    REMEMBER_TOOL,
    SEARCH_TOOL,
    SKILL_TOOL,
    Memory,
)
from rules.connections import McpTool
from rules.spec import ApprovalMode, McpBinding, Spec, ToolOverride, tool_name

MAX_NOTE = 500


class ToolKind(StrEnum):
    BUILT_IN = "built_in"
    APP = "app"
    SPECIALIST = "specialist"
    MCP = "mcp"


@dataclass(frozen=True, slots=True)
class Tool:
    kind: ToolKind
    key: str
    """What overrides and approvals call it."""
    name: str
    """What runs, recordings and checks call it."""
    description: str
    parameters: dict[str, Any]
    writes: bool = False
    provider: str = ""
    """The name of its MCP server or specialist."""
    needs_approval: bool = False
    shown_name: str = ""
    """What the model calls it."""

    @property
    def isolated(self) -> bool:
        """Whether it writes or reaches outside, and so is never executed in an eval."""
        return self.writes or self.kind in (ToolKind.APP, ToolKind.MCP) or self.key == FETCH_TOOL


def tools_of(
    spec: Spec,
    listings: Mapping[str, Sequence[McpTool]],
    *,
    temporary_skills: bool = False,
    extra_documents: bool = False,
) -> list[Tool]:
    """With overrides and approvals applied. `listings` holds each MCP server's tools."""
    tools = [
        *_built_in(spec, temporary_skills, extra_documents),
        *_of_app(spec),
        *_specialists(spec),
    ]
    taken = {tool.name for tool in tools} | {o.name for o in spec.tool_overrides.values() if o.name}
    for binding in spec.mcp_servers:
        tools += _of_server(binding, listings.get(binding.name, ()), taken)
    return [_as_offered(spec, tool) for tool in tools]


def _as_offered(spec: Spec, tool: Tool) -> Tool:
    override = spec.tool_overrides.get(tool.key) or ToolOverride()
    return replace(
        tool,
        shown_name=override.name or tool.name,
        description=tool.description if override.description is None else override.description,
        needs_approval=tool.needs_approval or tool.key in spec.approvals,
    )


def _built_in(spec: Spec, temporary_skills: bool, extra_documents: bool) -> Iterator[Tool]:
    if spec.knowledge or extra_documents:
        about = "Search the knowledge bases, and get the passages that fit best."
        yield _own(SEARCH_TOOL, about, _one_text("query", "What to look for.", 2000))
    if spec.skills or temporary_skills:
        about = "Read the full instructions of a skill, before doing the task that it is for."
        yield _own(SKILL_TOOL, about, _one_text("name", "The skill's name.", 200))
    if fetch := spec.capabilities.page_fetch:
        about = f"Read a web page on one of these domains: {', '.join(fetch.allowed_domains)}."
        yield _own(FETCH_TOOL, about, _one_text("url", "The page's full address.", 2000))
    if spec.capabilities.memory:
        about = "Keep a short note about this user for later conversations."
        yield _own(REMEMBER_TOOL, about, _one_text("note", "One fact.", MAX_NOTE))
        about = "Delete a note about this user that is wrong or no longer wanted."
        yield _own(FORGET_TOOL, about, _one_text("note", "The note, word for word.", MAX_NOTE))


def _own(name: str, description: str, parameters: dict[str, Any]) -> Tool:
    writes = name in Memory.writing_tools
    return Tool(ToolKind.BUILT_IN, name, name, description, parameters, writes)


def _of_app(spec: Spec) -> Iterator[Tool]:
    for own in spec.tools:
        yield Tool(ToolKind.APP, own.name, own.name, own.description, own.parameters, own.writes)


def _specialists(spec: Spec) -> Iterator[Tool]:
    task = _one_text("task", "The question or task, with all that is needed for it.", 100_000)
    for each in spec.specialists:
        about = each.description or f"Ask the specialist '{each.name}'."
        yield Tool(ToolKind.SPECIALIST, each.tool, each.tool, about, task, provider=each.name)


def _of_server(binding: McpBinding, listed: Sequence[McpTool], taken: set[str]) -> Iterator[Tool]:
    for each in listed:
        if binding.tools is None or each.name in binding.tools:
            writes = not each.read_only
            asks = binding.approval is ApprovalMode.ALWAYS or (
                writes and binding.approval is ApprovalMode.WRITING
            )
            key, name = f"{binding.name}.{each.name}", _take_name(binding.name, each.name, taken)
            yield Tool(
                ToolKind.MCP,
                key,
                name,
                each.description,
                each.parameters,
                writes,
                binding.name,
                asks,
            )


def _take_name(server: str, tool: str, taken: set[str]) -> str:
    name, qualified = tool_name(tool), tool_name(f"{server}_{tool}")
    if name in taken:
        name = f"{qualified[:58]}_{len(taken)}" if qualified in taken else qualified
    taken.add(name)
    return name


def _one_text(name: str, description: str, longest: int) -> dict[str, Any]:
    text = {"type": "string", "description": description, "minLength": 1, "maxLength": longest}
    return {"type": "object", "properties": {name: text}, "required": [name]}
