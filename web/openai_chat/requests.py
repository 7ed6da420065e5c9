"""A chat-completions request, as a question for an agent or as the results of its tool calls."""

from itertools import takewhile
from typing import Any, Literal

from pydantic import ConfigDict, Field

from rules.errors import invalid
from rules.values import Text, Value
from services.runs.chat import Chat


class _Lenient(Value):
    """Clients send much that the agent's spec decides, such as a temperature."""

    model_config = ConfigDict(extra="ignore")


class _Part(_Lenient):
    type: Literal["text"]
    text: Text


class _Message(_Lenient):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: list[_Part] | Text | None = None
    tool_call_id: Text = ""

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class _Function(_Lenient):
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None


class _Tool(_Lenient):
    type: Literal["function"]
    function: _Function


class _Format(_Lenient):
    type: Literal["text"]


class _StreamOptions(_Lenient):
    include_usage: bool | None = None


class Completion(_Lenient):
    model: Text = Field(max_length=201)
    messages: list[_Message] = Field(min_length=1, max_length=10_000)
    tools: list[_Tool] | None = Field(default=None, max_length=128)
    tool_choice: Literal["auto", "none"] | None = None
    response_format: _Format | None = None
    n: Literal[1] | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    metadata: dict[Text, Text] | None = None
    user: Text | None = None
    safety_identifier: Text | None = None

    def results(self) -> dict[str, str]:
        """The results at the conversation's end, by the id of their calls."""
        last = takewhile(lambda message: message.role == "tool", reversed(self.messages))
        return {message.tool_call_id: message.text for message in last}

    def chat(self, environment: str | None) -> Chat:
        earlier = [message for message in self.messages if message.role in ("user", "assistant")]
        last = earlier.pop() if earlier else None
        if last is None or last.role != "user" or not last.text:
            raise invalid("End the messages with a user's text or with tool results.", "messages")
        variables = dict(self.metadata or {})
        offered = self.tools if self.tools and self.tool_choice != "none" else []
        return Chat.parse(
            {
                "input": last.text,
                "history": [{"role": m.role, "content": m.text} for m in earlier if m.text],
                "conversation": variables.pop("conversation", None),
                "variables": variables,
                "environment": environment,
                "user": self.safety_identifier or self.user,
                "tools": [tool.function.model_dump(exclude_none=True) for tool in offered],
            }
        )
