"""The Architect, and the tools over the use cases that it shares with the MCP server."""
