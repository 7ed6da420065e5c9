"""MCP servers and agent endpoints, as a person describes them."""

from pydantic import Field, SecretStr

from rules.values import JsonObject, Text, Value


class McpServerEntry(Value):
    url: Text = Field(min_length=1, max_length=2000)
    api_key: SecretStr | None = None
    """None keeps the stored key, and an empty one removes it."""
    api_key_env: Text | None = None
    """The variable that the key was looked for in."""
    api_key_header: str | None = Field(default=None, pattern=r"^[A-Za-z][\w.-]*$", max_length=100)
    """The header that carries the bare key, in place of `Authorization: Bearer`."""
    timeout: float = Field(default=60, gt=0, le=3600)


class EndpointEntry(Value):
    url: Text = Field(min_length=1, max_length=2000)
    secret: SecretStr | None = None
    """Signs each request. None keeps the stored one."""
    secret_env: Text | None = None
    honours_isolation: bool = False
    """The app runs no writing tool in an eval, and replays the recording."""
    timeout: float = Field(default=120, gt=0, le=3600)


class McpTool(Value):
    """A tool as its server lists it."""

    name: Text
    description: Text = ""
    parameters: JsonObject = Field(default_factory=dict)
    read_only: bool = False
