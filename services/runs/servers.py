"""MCP servers as runs use them, and the list of their tools."""

import asyncio
from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import col, select

from llm import mcp_client
from llm.mcp_client import McpAddress, McpFailure
from models.columns import now
from models.connections import McpServer
from rules.connections import McpTool
from rules.errors import invalid
from rules.permissions import Caller, Permission
from services.access.policy import require_permission
from services.runs.connections import credential_of, remotes_named
from services.work.execution import Halt
from services.work.store import Store
from services.work.transaction import Tx

LISTING_LASTS = timedelta(minutes=5)


@dataclass(slots=True)
class Server:
    row: McpServer
    address: McpAddress
    _tools: tuple[McpTool, ...] | None = None
    _listing: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def tools(self, store: Store) -> tuple[McpTool, ...]:
        """Listed at most once, so that all the tries of an eval run see the same."""
        async with self._listing:
            if self._tools is None:
                self._tools = await self._current_tools(store)
            return self._tools

    async def _current_tools(self, store: Store) -> tuple[McpTool, ...]:
        inspected_at = self.row.inspected_at
        if inspected_at and now() - inspected_at < LISTING_LASTS:
            return self.row.tools
        try:
            return await _inspect(store, self)
        except McpFailure as failure:
            if inspected_at is None:
                raise Halt(_unusable(self, failure)) from None
            # A hint that cannot be confirmed is not trusted.
            return tuple(tool.model_copy(update={"read_only": False}) for tool in self.row.tools)


def load_servers(tx: Tx, names: list[str]) -> dict[str, Server]:
    return {row.name: Server(row, _address(tx, row)) for row in remotes_named(tx, McpServer, names)}


async def inspect_server(store: Store, caller: Caller, name: str) -> None:
    """List a server's tools now, and keep the list."""

    def load(tx: Tx) -> Server:
        require_permission(tx, Permission.CONNECTIONS_MANAGE)
        return load_servers(tx, [name])[name]

    server = await store.read(caller, load)
    try:
        await _inspect(store, server)
    except McpFailure as failure:
        raise invalid(_unusable(server, failure)) from None


def listings_by_name(tx: Tx, names: list[str]) -> dict[str, tuple[McpTool, ...]]:
    """The tools last listed, for showing a spec that the caller may already see."""
    here = McpServer.organisation_id == tx.organisation_id, col(McpServer.name).in_(names)
    return {row.name: row.tools for row in tx.db.exec(select(McpServer).where(*here))}


def _address(tx: Tx, row: McpServer) -> McpAddress:
    key = credential_of(tx, row)
    return McpAddress(row.url, key, row.api_key_header, row.private_network, row.timeout)


async def _inspect(store: Store, server: Server) -> tuple[McpTool, ...]:
    tools = await mcp_client.list_tools(server.address)

    def keep(tx: Tx) -> None:
        row = tx.db.get(McpServer, server.row.id)
        if row and row.url == server.address.url:
            row.tools, row.inspected_at = tools, now()

    await store.write(server.row.organisation_id, keep)
    return tools


def _unusable(server: Server, failure: McpFailure) -> str:
    return f"The tools of the MCP server '{server.row.name}' could not be listed. {failure}"
