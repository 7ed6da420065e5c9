"""Listing and calling the tools of an MCP server over streamable HTTP."""

import asyncio
import importlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from rules.connections import McpTool
from rules.matching import clipped
from rules.redaction import MARKER

if TYPE_CHECKING:
    import httpx2
    from mcp import Client

T = TypeVar("T")

MAX_TOOLS = 1000
MAX_RESPONSE_BYTES = 16 * 2**20


class McpFailure(Exception):
    """The server gave no answer. The message holds neither its address nor its key."""


@dataclass(frozen=True, slots=True)
class McpAddress:
    url: str = field(repr=False)
    api_key: str | None = field(repr=False)
    api_key_header: str | None
    private_network: bool
    timeout: float

    def headers(self) -> dict[str, str]:
        if self.api_key and self.api_key_header:
            return {self.api_key_header: self.api_key}
        return {"Authorization": f"Bearer {self.api_key}"} if self.api_key else {}

    def without_secrets(self, text: str) -> str:
        return text.replace(self.api_key, MARKER) if self.api_key else text


async def list_tools(address: McpAddress) -> tuple[McpTool, ...]:
    return await _in_session(address, _all_tools)


async def call_tool(address: McpAddress, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
    """The result as text, and whether the tool succeeded. The call is never repeated."""
    result = await _in_session(address, lambda client: client.call_tool(name, arguments))
    text = "\n".join(_text_of(part) for part in result.content)
    if not text and result.structured_content is not None:
        text = json.dumps(result.structured_content, ensure_ascii=False)
    return address.without_secrets(text), not result.is_error


async def _all_tools(client: "Client") -> tuple[McpTool, ...]:
    tools: list[McpTool] = []
    cursor = None
    while True:
        page = await client.list_tools(cursor=cursor)
        tools += (
            McpTool(
                name=tool.name,
                description=tool.description or "",
                parameters=tool.input_schema,
                read_only=bool(tool.annotations and tool.annotations.read_only_hint),
            )
            for tool in page.tools
        )
        if len(tools) > MAX_TOOLS:
            raise McpFailure(f"It lists more than {MAX_TOOLS:,} tools.")
        if not (cursor := page.next_cursor):
            return tuple(tools)


def _text_of(part: Any) -> str:
    text = getattr(getattr(part, "resource", part), "text", None)
    return str(text if text is not None else getattr(part, "uri", f"[{part.type} left out]"))


async def _in_session(address: McpAddress, use: Callable[["Client"], Awaitable[T]]) -> T:
    # The SDK takes most of a second to import, which the event loop must not wait for.
    await asyncio.to_thread(importlib.import_module, "mcp")
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    from llm import outbound

    statuses: list[int] = []

    async def note(response: "httpx2.Response") -> None:
        statuses.append(response.status_code)

    http = outbound.client(
        address.private_network, timeout=address.timeout, max_bytes=MAX_RESPONSE_BYTES
    )
    http.headers.update(address.headers())
    http.event_hooks["response"].append(note)
    transport = streamable_http_client(address.url, http_client=http)
    try:
        async with (
            asyncio.timeout(address.timeout),
            http,
            Client(transport, cache=None, validate_tool_results=False) as client,
        ):
            return await use(client)
    except Exception as error:
        raise McpFailure(_explained(address, error, statuses)) from None


def _explained(address: McpAddress, error: BaseException, statuses: list[int]) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"It did not answer within {address.timeout:g} seconds."
    if statuses and statuses[-1] in (401, 403):
        return f"It refused the key (HTTP {statuses[-1]})."
    reason = address.without_secrets(str(error)).replace(address.url, "its address")
    return clipped(reason or type(error).__name__, 300)
