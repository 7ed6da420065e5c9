"""What a span says about an agent's work, by the GenAI conventions or by OpenInference's."""

from dataclasses import dataclass, field
from typing import Any

from rules.traces.messages import (
    Call,
    Said,
    exchange,
    first,
    loose_exchange,
    nested,
    objects,
    read_messages,
    text_of,
    within,
    written,
)

AGENT, CHAIN, MODEL, TOOL, SEARCH = "agent", "chain", "model", "tool", "search"
_KINDS = {
    **dict.fromkeys(("invoke_agent", "agent"), AGENT),
    **dict.fromkeys(("invoke_workflow", "chain"), CHAIN),
    **dict.fromkeys(("chat", "text_completion", "generate_content", "completion", "llm"), MODEL),
    **dict.fromkeys(("execute_tool", "tool"), TOOL),
    **dict.fromkeys(("retrieval", "retriever"), SEARCH),
}
_KIND_KEYS = ("openinference.span.kind", "gen_ai.operation.name", "llm.request.type")
_LABELS = {
    "chosen_agent": ("redraft.agent",),
    "agent": ("gen_ai.agent.name", "agent.name"),
    "service": ("service.name",),
    "user": ("user.id", "enduser.id"),
    "conversation": ("gen_ai.conversation.id", "session.id"),
    "version": ("redraft.version",),
    "provider": ("gen_ai.provider.name", "gen_ai.system", "llm.provider", "llm.system"),
    "model": ("gen_ai.request.model", "llm.model_name", "gen_ai.response.model"),
    "response": ("gen_ai.response.id",),
    "cost": ("gen_ai.usage.cost", "llm.cost.total"),
}
_USAGE, _COUNT = "gen_ai.usage.", "llm.token_count."
_TOKENS = (
    (f"{_USAGE}input_tokens", f"{_USAGE}prompt_tokens", f"{_COUNT}prompt"),
    (f"{_USAGE}output_tokens", f"{_USAGE}completion_tokens", f"{_COUNT}completion"),
    (f"{_USAGE}cache_read.input_tokens", f"{_COUNT}prompt_details.cache_read"),
    (
        f"{_USAGE}cache_creation.input_tokens",
        f"{_USAGE}cache_write.input_tokens",
        f"{_COUNT}prompt_details.cache_write",
    ),
)
MAX_COUNT = 2**31 - 1


@dataclass(slots=True)
class Span:
    """All of it is JSON data, since it is kept until the rest of its trace has come."""

    trace_id: str
    id: str
    parent: str | None
    """None if it has none, or one in another process."""
    start: int
    """In nanoseconds, like `end`."""
    end: int
    error: str | None = None
    kind: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    tokens: list[int] = field(default_factory=list)
    """Input, output, and of the input those read from a cache and those written to it."""
    system: str = ""
    history: list[dict[str, str]] = field(default_factory=list)
    input: str | None = None
    output: str | None = None
    calls: list[Call] = field(default_factory=list)
    passages: list[dict[str, str]] = field(default_factory=list)
    logged: list[dict[str, Any]] = field(default_factory=list)
    """Messages of its parent. Then it is no span that was sent, and stands for their events."""


def labels_of(attributes: dict[str, Any]) -> dict[str, str]:
    found = ((label, first(attributes, *keys)) for label, keys in _LABELS.items())
    return {label: str(value)[:200] for label, value in found if value is not None}


def read_span(name: str, attributes: dict[str, Any], shared: dict[str, str], **known: Any) -> Span:
    """`shared` holds the labels of the span's resource."""
    kind, labels = _kind(attributes), shared | labels_of(attributes)
    return Span(**known, kind=kind, labels=labels, **_content(kind, name, attributes))


def _kind(attributes: dict[str, Any]) -> str | None:
    if declared := first(attributes, *_KIND_KEYS):
        return _KINDS.get(str(declared).lower())
    spoken = ("gen_ai.input.messages", "gen_ai.prompt.0.content", "gen_ai.completion.0.content")
    return MODEL if first(attributes, *spoken) else None


def _content(kind: str | None, name: str, attributes: dict[str, Any]) -> dict[str, Any]:
    if kind in (MODEL, AGENT, CHAIN):
        return _conversation(kind, attributes) | {"tokens": tokens_of(attributes)}
    if kind == TOOL:
        return {"calls": [_call(name, attributes)]}
    return {"passages": _passages(attributes)} if kind == SEARCH else {}


def tokens_of(attributes: dict[str, Any]) -> list[int]:
    return [count_of(first(attributes, *keys)) for keys in _TOKENS]


def count_of(value: Any) -> int:
    digits = str(value).removesuffix(".0")
    return min(int(digits[:11]), MAX_COUNT) if digits.isdecimal() else 0


def _conversation(kind: str, attributes: dict[str, Any]) -> dict[str, Any]:
    sent, received = messages_in(attributes)
    if (
        not received
        and all(said.role == "system" for said in sent)
        and (kind != MODEL or "input.value" in attributes)
    ):
        answer = first(attributes, "output.value", "final_result")
        return loose_exchange(attributes.get("input.value"), answer)
    return exchange(sent, received)


def messages_in(attributes: dict[str, Any]) -> tuple[list[Said], list[Said]]:
    """What a model was sent, and what it replied."""
    sent = _messages(attributes, "input", "prompt", "user")
    if system := text_of(attributes.get("gen_ai.system_instructions")):
        others = (said for said in sent if (said.role, said.text) != ("system", system))
        sent = [Said("system", system), *others]
    return sent, _messages(attributes, "output", "completion", "assistant")


def _messages(attributes: dict[str, Any], side: str, older: str, role: str) -> list[Said]:
    messages = (
        attributes.get(f"gen_ai.{side}.messages")
        or nested(attributes, f"llm.{side}_messages.")
        or nested(attributes, f"gen_ai.{older}.")
    )
    return read_messages(messages, role)


def _call(name: str, attributes: dict[str, Any]) -> Call:
    keys = {
        "id": ("gen_ai.tool.call.id", "tool.id", "tool_call.id"),
        "name": ("gen_ai.tool.name", "tool.name"),
        "arguments": ("gen_ai.tool.call.arguments", "tool_arguments", "input.value"),
        "result": ("gen_ai.tool.call.result", "tool_response", "output.value"),
    }
    call = {part: written(first(attributes, *names)) for part, names in keys.items()}
    return call | {"name": call["name"] or name}


def _passages(attributes: dict[str, Any]) -> list[dict[str, str]]:
    found = attributes.get("gen_ai.retrieval.documents") or nested(
        attributes, "retrieval.documents."
    )
    documents = (within(item, "document") for item in objects(found) if item)
    return [
        {"document": written(each.get("id")) or "", "text": written(each.get("content")) or ""}
        for each in documents
    ]
