"""MCP servers and agent endpoints."""

from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from models import connections as rows
from schema.payloads import Payload, result
from schema.views import Node, View, field, node_type, optional, resolved
from services.runs import connections


@strawberry.type(description="A tool as its server lists it.")
class McpTool:
    name: str = field("Its name on the server.")
    description: str = field("The server's description.")
    parameters: JSON = field("A JSON schema.")
    read_only: bool = field("Whether the server says that it changes nothing.")


@node_type("mcp", lambda tx, ids: connections.remotes_by_id(tx, rows.McpServer, ids))
@strawberry.type(description="A server that offers tools over streamable HTTP.")
class McpServer(Node, View[rows.McpServer]):
    name: str = field("What specs call it.")
    url: str = field("Its address.")
    api_key_header: str | None = field("The header for the key, if not `Authorization`.")
    timeout: float = field("Seconds for one call.")
    tools: list[McpTool] = field("Its tools, as last listed.")
    inspected_at: datetime | None = field("When they were listed.")

    @resolved("Whether a key is stored. The key itself cannot be read.")
    def has_api_key(self) -> bool:
        return self.row.sealed_credential is not None


@node_type("end", lambda tx, ids: connections.remotes_by_id(tx, rows.Endpoint, ids))
@strawberry.type(description="Where an agent in the user's own code answers.")
class Endpoint(Node, View[rows.Endpoint]):
    name: str = field("What specs call it.")
    url: str = field("Its address.")
    honours_isolation: bool = field("Whether the app is declared to run no writing tool in evals.")
    timeout: float = field("Seconds for one answer.")

    @resolved("Whether a signing secret is stored. The secret itself cannot be read.")
    def has_secret(self) -> bool:
        return self.row.sealed_credential is not None


@strawberry.input(description="An MCP server.")
class McpServerInput:
    url: str = field("Its address.")
    api_key: str | None = optional("Left out, the stored key stays. An empty one removes it.")
    api_key_header: str | None = optional("A header for the bare key, in place of a bearer token.")
    timeout: float | None = optional("Seconds for one call: 60 by default.")


@strawberry.input(description="An agent's endpoint.")
class EndpointInput:
    url: str = field("Its address.")
    secret: str | None = optional("Signs requests. Left out, the stored one stays.")
    honours_isolation: bool = field("Evals are refused until this is true.", default=False)
    timeout: float | None = optional("Seconds for one answer: 120 by default.")


@strawberry.type(description="The result of a change to an MCP server.")
class McpServerPayload(Payload):
    mcp_server: McpServer | None = result("The server.")


@strawberry.type(description="The result of a change to an endpoint.")
class EndpointPayload(Payload):
    endpoint: Endpoint | None = result("The endpoint.")
