"""A model call's messages, in any of the shapes that instrumentation writes."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rules.files.spelled import meant
from rules.files.text import MAX_NESTING
from rules.values import storable_json

_ROLES = {"human": "user", "ai": "assistant", "model": "assistant", "developer": "system"}
_TEXT_PARTS = (None, "text", "input_text", "output_text", "refusal")

Call = dict[str, str | None]
"""A tool call's `id`, `name`, `arguments` and `result`, each as text."""


@dataclass(slots=True)
class Said:
    role: str
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    results: list[tuple[str | None, str | None]] = field(default_factory=list)
    """The id of a call, and its result."""


def structure(value: Any) -> Any:
    """What a JSON string holds. Any other value, and JSON too deep to store, stays as it is."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        try:
            held = json.loads(value)
            if value.count("[") + value.count("{") > MAX_NESTING:
                meant(held)
            return storable_json(held) if "\\u" in value else held
        except (ValueError, RecursionError):
            return value
    return value


def written(value: Any) -> str | None:
    """Text as it is, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)


def first(source: dict[str, Any], *keys: str) -> Any:
    for key in keys:
        if (value := source.get(key)) is not None and value != "":
            return value
    return None


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects of a list, which may be a JSON string or have been flattened to `0`, `1`, …"""
    value = structure(value)
    if isinstance(value, dict):
        numbered = sorted(filter(str.isdecimal, value), key=lambda key: (len(key), key))
        value = [value[key] for key in numbered] or [value]
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def nested(attributes: dict[str, Any], prefix: str) -> dict[str, Any]:
    """The attributes below `prefix`, as the objects that they were flattened from."""
    tree: dict[str, Any] = {}
    for key in attributes:
        if key.startswith(prefix):
            *path, leaf = key[len(prefix) :].split(".", 10)
            node = tree
            for step in path:
                if not isinstance(node.get(step), dict):
                    node[step] = {}
                node = node[step]
            node[leaf] = attributes[key]
    return tree


def within(item: dict[str, Any], wrapper: str) -> dict[str, Any]:
    inner = item.get(wrapper)
    return inner if isinstance(inner, dict) else item


def read_messages(value: Any, usual_role: str) -> list[Said]:
    return [_said(within(item, "message"), usual_role) for item in objects(value) if item]


def text_of(content: Any) -> str:
    """The text of a message's content: a string, or parts of which some are text."""
    parts = list(_parts(content))
    if not parts:
        return content if isinstance(content, str) else ""
    texts = (first(p, "content", "text") for p in parts if p.get("type") in _TEXT_PARTS)
    return "\n".join(text for text in texts if isinstance(text, str))


def _parts(content: Any) -> Iterator[dict[str, Any]]:
    """A string holds parts only if it says so: an answer may well be JSON itself."""
    for item in objects(content):
        part = within(item, "message_content")
        if not isinstance(content, str) or (content[0] == "[" and part.get("type") == "text"):
            yield part


def _said(message: dict[str, Any], usual_role: str) -> Said:
    role = str(first(message, "role", "type") or usual_role).lower()
    content = first(message, "parts", "content", "contents")
    said = Said(_ROLES.get(role, role), text_of(content))
    said.calls = [_call(within(each, "tool_call")) for each in objects(message.get("tool_calls"))]
    for part in _parts(content):
        if part.get("type") in ("tool_call", "tool_use"):
            said.calls.append(_call(part))
        elif part.get("type") in ("tool_call_response", "tool_result"):
            result = first(part, "result", "response", "content")
            said.results.append((written(first(part, "id", "tool_use_id")), written(result)))
    if said.role == "tool" and not said.results:
        said.results.append((written(message.get("tool_call_id")), said.text))
    return said


def _call(call: dict[str, Any]) -> Call:
    function = within(call, "function")
    return {
        "id": written(call.get("id")),
        "name": written(function.get("name")),
        "arguments": written(first(function, "arguments", "input", "args")),
        "result": None,
    }


def exchange(sent: list[Said], received: list[Said]) -> dict[str, Any]:
    """The last question with what came before it, and the calls and the answer that followed."""
    asked = max((n for n, said in enumerate(sent) if said.role == "user" and said.text), default=-1)
    turns = [s for s in sent[: max(asked, 0)] if s.role in ("user", "assistant") and s.text]
    return {
        "system": "\n\n".join(said.text for said in sent if said.role == "system"),
        "history": [{"role": said.role, "content": said.text} for said in turns],
        "input": sent[asked].text if asked >= 0 else None,
        "output": received[0].text or None if received else None,
        "calls": _answered_calls([*sent[asked + 1 :], *received[:1]]),
    }


def _answered_calls(messages: list[Said]) -> list[Call]:
    """Calls without ids are answered in order."""
    calls: list[Call] = []
    unanswered: dict[str | None, deque[Call]] = {}
    for said in messages:
        for call in said.calls:
            calls.append(call)
            unanswered.setdefault(call["id"], deque()).append(call)
        for call_id, result in said.results:
            if waiting := unanswered.get(call_id) or unanswered.get(None):
                waiting.popleft()["result"] = result
    return calls


def loose_exchange(given: Any, answered: Any) -> dict[str, Any]:
    """The same for the input and output of an app's own function, which may be anything."""
    sent, received = _loose(given, "user"), _loose(answered, "assistant")
    return exchange(sent, [said for said in received if said.role == "assistant"][-1:])


_USUAL_KEYS = {
    "user": ("messages", "input", "question", "query", "prompt", "message", "args"),
    "assistant": ("messages", "choices", "output", "answer", "response", "result", "text"),
}


def _loose(value: Any, role: str) -> list[Said]:
    held = structure(value)
    if isinstance(held, dict) and "role" not in held:
        held = first(held, *_USUAL_KEYS[role]) or held
    if isinstance(held, list) and len(held) == 1 and isinstance(held[0], str):
        held = held[0]
    items = [within(item, "message") for item in objects(held)]
    if any("role" in item or item.get("type") in ("human", "ai") for item in items):
        return read_messages(held, role)
    text = written(held if isinstance(held, str) else value)
    return [Said(role, text)] if text else []
