"""MCP servers and agent endpoints. All of it needs `connections:manage`."""

import strawberry

from models import connections as rows
from rules.connections import EndpointEntry, McpServerEntry
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.remotes import (
    Endpoint,
    EndpointInput,
    EndpointPayload,
    McpServer,
    McpServerInput,
    McpServerPayload,
)
from schema.run_inputs import stated
from schema.views import resolved
from services.runs import connections
from services.runs.servers import inspect_server


@strawberry.type
class Queries:
    @resolved("The MCP servers, by name. Empty without `connections:manage`.")
    async def mcp_servers(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[McpServer]:
        return await connect(
            info,
            McpServer.of,
            lambda tx: connections.list_remotes(tx, rows.McpServer),
            first,
            after,
        )

    @resolved("The endpoints of agents, by name. Empty without `connections:manage`.")
    async def endpoints(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[Endpoint]:
        return await connect(
            info, Endpoint.of, lambda tx: connections.list_remotes(tx, rows.Endpoint), first, after
        )


@strawberry.type
class Mutations:
    @mutation("Create or replace an MCP server. A new address needs the key again.")
    async def mcp_server_save(
        self, info: Info, name: str, server: McpServerInput
    ) -> McpServerPayload:
        entry = McpServerEntry.parse(stated(server))
        await info.context.write(connections.save_mcp_server, name, entry)
        return await _server_named(info, name)

    @mutation("Connect to an MCP server and list its tools.")
    async def mcp_server_inspect(self, info: Info, name: str) -> McpServerPayload:
        await inspect_server(info.context.store, info.context.caller, name)
        return await _server_named(info, name)

    @mutation("Create or replace an endpoint. A new address needs the secret again.")
    async def endpoint_save(
        self, info: Info, name: str, endpoint: EndpointInput
    ) -> EndpointPayload:
        entry = EndpointEntry.parse(stated(endpoint))
        await info.context.write(connections.save_endpoint, name, entry)
        (saved,) = await info.context.read(connections.remotes_named, rows.Endpoint, [name])
        return EndpointPayload(endpoint=Endpoint.of(saved))

    @mutation("Delete an MCP server with its key. A `CONFLICT` while an agent uses it.")
    async def mcp_server_delete(self, info: Info, name: str) -> McpServerPayload:
        await info.context.write(connections.delete_remote, rows.McpServer, name)
        return McpServerPayload()

    @mutation("Delete an endpoint with its secret. A `CONFLICT` while an agent uses it.")
    async def endpoint_delete(self, info: Info, name: str) -> EndpointPayload:
        await info.context.write(connections.delete_remote, rows.Endpoint, name)
        return EndpointPayload()


async def _server_named(info: Info, name: str) -> McpServerPayload:
    (server,) = await info.context.read(connections.remotes_named, rows.McpServer, [name])
    return McpServerPayload(mcp_server=McpServer.of(server))
