"""One request to a model and its reply, in terms that no provider library leaks into."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from rules.spec import ModelSettings


@dataclass(frozen=True, slots=True)
class Connection:
    provider: str
    model: str
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    private_network: bool = False
    """Whether loopback and private addresses may be reached."""


@dataclass(frozen=True, slots=True)
class ToolDefinition:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ToolRequest:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which may be broken."""


@dataclass(frozen=True, slots=True)
class Turn:
    role: Literal["user", "assistant", "tool"]
    content: str
    tool_requests: tuple[ToolRequest, ...] = ()
    """What an assistant turn asked for."""
    answers: ToolRequest | None = None
    """The request that a tool turn answers."""
    provider_state: str | None = None
    """For an assistant turn, the `provider_state` of the reply that it repeats."""


@dataclass(frozen=True, slots=True)
class Request:
    system: str
    turns: tuple[Turn, ...]
    settings: ModelSettings
    output_schema: dict[str, Any] | None = None
    """A JSON schema. The reply's text is then the JSON document."""
    tools: tuple[ToolDefinition, ...] = ()


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    """All of them, cached ones included."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    usage: Usage | None
    """None if the provider reported none."""
    latency_ms: int
    cut_off: bool = False
    """The model stopped at its token limit."""
    tool_requests: tuple[ToolRequest, ...] = ()
    provider_state: str | None = None
    """Opaque reasoning and signatures that the provider wants back with the tools' results."""

    def as_turn(self) -> Turn:
        """This reply as part of the next request."""
        return Turn("assistant", self.text, self.tool_requests, None, self.provider_state)


class Failure(StrEnum):
    THROTTLED = "throttled"
    """429: not billed, worth retrying with fewer calls at once."""
    UNAVAILABLE = "unavailable"
    """5xx or no connection: not billed, worth retrying."""
    UNKNOWN_OUTCOME = "unknown_outcome"
    """A timeout, a dropped connection or an unreadable reply: it may have been billed."""
    REJECTED = "rejected"
    """This one request is refused, for example as too long. Others may work."""
    FATAL = "fatal"
    """No request will work: a bad key, an exhausted quota, an unknown model, a barred address."""


class ProviderError(Exception):
    """A failed call. The message holds no credential."""

    def __init__(
        self,
        failure: Failure,
        message: str,
        retry_after: float | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(message)
        self.failure = failure
        self.message = message
        self.retry_after = retry_after
        self.usage = usage
        """What was billed for a reply that is of no use: a refusal, or an empty one."""
