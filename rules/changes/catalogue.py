"""What exists around an agent, as far as whoever proposes a change may see it."""

from pydantic import Field

from rules.values import Value


class KnownTool(Value):
    key: str
    name: str
    description: str
    """Name and description are what the model is told today."""


class Catalogue(Value):
    tools: tuple[KnownTool, ...] = ()
    """The tools that the agent has."""
    server_tools: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For each bound MCP server, all that it offers."""
    models: tuple[str, ...] = ()
    knowledge: tuple[str, ...] = ()
    context_files: tuple[str, ...] = ()

    def tool(self, key_or_name: str | None) -> KnownTool | None:
        by_key = (tool for tool in self.tools if tool.key == key_or_name)
        by_name = (tool for tool in self.tools if tool.name == key_or_name)
        return next(by_key, None) or next(by_name, None)
