"""Executes Redraft's own tools, and those of MCP servers."""

from collections.abc import Awaitable, Callable

from llm import mcp_client, pages
from rules import capabilities
from rules.capabilities import KnowledgeSearch
from rules.conversation import Passage
from rules.tools import Tool, ToolKind
from services.knowledge import search
from services.runs import memory
from services.runs.answering import Answering, ToolFailure
from services.runs.transcript import Call


async def execute(run: Answering, tool: Tool, call: Call) -> str:
    if tool.kind is ToolKind.MCP:
        return await _call_server(run, tool, call)
    (argument,) = tool.parameters["required"]
    return await _BUILT_IN[tool.key](run, call.arguments[argument])


async def _call_server(run: Answering, tool: Tool, call: Call) -> str:
    address = run.prepared.servers[tool.provider].address
    name = tool.key.removeprefix(f"{tool.provider}.")
    try:
        result, succeeded = await mcp_client.call_tool(address, name, call.arguments)
    except mcp_client.McpFailure as failure:
        doubt = " The call may or may not have taken effect." if tool.writes else ""
        raise ToolFailure(f"The tool's server gave no result. {failure}{doubt}") from None
    if not succeeded:
        raise ToolFailure(result)
    return result


async def _search(run: Answering, query: str) -> str:
    """A search that fails is raised, so that it never passes for one that found nothing."""
    prepared = run.prepared
    assert prepared.searchable is not None
    settings = prepared.spec.capabilities.knowledge_search or KnowledgeSearch()
    found = await search.search(
        prepared.store,
        prepared.searchable,
        query,
        settings.limit,
        settings.filters,
        prepared.candidate.extra_documents,
        run.gateway,
    )
    passages = [Passage(document=hit.document, text=hit.text) for hit in found.passages]
    run.transcript.passages += passages
    run.transcript.searches.append((list(prepared.spec.knowledge), query, bool(passages)))
    shown = (f"[{hit.document}] {hit.heading}\n{hit.text}" for hit in found.passages)
    return "\n\n".join(shown) or "Nothing relevant was found."


async def _load_skill(run: Answering, name: str) -> str:
    skills = run.prepared.material.skills
    if name not in skills:
        raise ToolFailure(f"There is no such skill. There are: {', '.join(skills)}.")
    if name in run.transcript.skills:
        return "This skill is already loaded above."
    run.transcript.skills.append(name)
    return skills[name].body


async def _fetch(run: Answering, url: str) -> str:
    settings = run.prepared.spec.capabilities.page_fetch
    assert settings is not None
    try:
        text = await pages.fetch(url, settings.allows)
    except pages.PageFailure as failure:
        raise ToolFailure(f"The page was not read. {failure}") from None
    left_out = len(text) - settings.max_characters
    note = f"\n[{left_out:,} more characters were left out.]" if left_out > 0 else ""
    return text[: settings.max_characters] + note


_BUILT_IN: dict[str, Callable[[Answering, str], Awaitable[str]]] = {
    capabilities.SEARCH_TOOL: _search,
    capabilities.SKILL_TOOL: _load_skill,
    capabilities.FETCH_TOOL: _fetch,
    capabilities.REMEMBER_TOOL: memory.remember,
    capabilities.FORGET_TOOL: memory.forget,
}
