"""Servers that agents reach: MCP servers, and the endpoints of agents in the user's own code."""

from datetime import datetime

from sqlalchemy import UniqueConstraint

from models.columns import Record, identifier, text, values
from rules.connections import McpTool


class Remote(Record):
    name: str = text()
    url: str = text(default="")
    sealed_credential: str | None = None
    private_network: bool = False
    timeout: float = 0


class McpServer(Remote, table=True):
    __tablename__ = "mcp_server"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: str = identifier("mcp")
    api_key_header: str | None = None
    tools: tuple[McpTool, ...] = values(McpTool)
    inspected_at: datetime | None = None
    """When `tools` was listed."""


class Endpoint(Remote, table=True):
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)

    id: str = identifier("end")
    honours_isolation: bool = False
