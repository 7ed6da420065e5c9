"""The runs in a trace. They depend on which spans are there, and never on their order."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json

from rules.conversation import CallOutcome, RunRecord, RunStatus
from rules.files.spelled import meant
from rules.traces.logged import with_logged
from rules.traces.messages import Call
from rules.traces.spans import AGENT, CHAIN, MAX_COUNT, MODEL, TOOL, Span


@dataclass(slots=True)
class Traced:
    agent: str
    record: RunRecord
    system: str
    spans: list[Span]
    paid: list[Span]
    """The spans whose tokens add up to the run's."""


def is_whole(spans: Collection[Span]) -> bool:
    ids = {span.id for span in spans}
    return all(span.parent is None or span.parent in ids for span in spans)


def runs_in(spans: Collection[Span]) -> list[Traced]:
    """One for each outermost agent span, or else one for the trace. It needs a question."""
    ordered = sorted(with_logged(spans), key=lambda span: (span.start, -span.end, span.id))
    children: dict[str | None, list[Span]] = {}
    ids = {span.id for span in ordered}
    for span in ordered:
        children.setdefault(span.parent if span.parent in ids else None, []).append(span)
    outside = _below(children.get(None, []), children, AGENT)
    agents = [span for span in outside if span.kind == AGENT]
    found = []
    for top in agents:
        inner = children.get(top.id, [])
        own = [top, *_below(inner, children, AGENT, TOOL)]
        found.append(_traced(own, _below([top], children), outside[0]))
    if not agents and outside:
        found = [_traced(_below(children[None], children, TOOL), outside, outside[0])]
    return [traced for traced in found if traced]


def _below(tops: list[Span], children: dict[str | None, list[Span]], *ends: str) -> list[Span]:
    """These spans and their descendants, parents first, but nothing below the kinds in `ends`."""
    found, stack = [], tops[::-1]
    while stack:
        found.append(span := stack.pop())
        if span.kind not in ends:
            stack.extend(reversed(children.get(span.id, ())))
    return found


def _traced(own: list[Span], every: list[Span], root: Span) -> Traced | None:
    """`own` leaves out what tools and other agents did inside, which counts only as usage."""
    top = next((span for span in own if span.kind in (AGENT, CHAIN)), None)
    models = [span for span in own if span.kind == MODEL]
    # An agent that only hands over to others has no model calls of its own.
    models = sorted(models or (s for s in every if s.kind == MODEL), key=lambda span: span.end)
    telling = [*([top] if top else []), *reversed(models)]
    if (asked := next((span for span in telling if span.input), None)) is None:
        return None
    labels = _labels([*telling, *own, root])
    paid = [span for span in every if span.kind == MODEL] or telling
    fields = _outcome(top, models) | _timing(own) | _usage(paid) | _people(labels)
    fields |= {
        "id": f"{asked.trace_id}-{own[0].id}",
        "trace_id": asked.trace_id,
        "input": asked.input,
        "history": next((s.history for s in telling if s.input == asked.input and s.history), ()),
        "tool_calls": _tool_calls(own, models),
        "passages": [passage for span in every for passage in span.passages],
    }
    system = next((span.system for span in telling if span.system), "")
    return Traced(_agent_name(labels), RunRecord.model_validate(fields), system, every, paid)


def _labels(by_priority: list[Span]) -> dict[str, str]:
    return {key: value for span in reversed(by_priority) for key, value in span.labels.items()}


def _agent_name(labels: dict[str, str]) -> str:
    name = labels.get("chosen_agent") or labels.get("agent") or labels.get("service", "")
    return re.sub(r"[^\w.-]+", "-", name).strip(".-")[:100]


def _people(labels: dict[str, str]) -> dict[str, Any]:
    version = labels.get("version", "")
    return {
        "user": labels.get("user"),
        "conversation": labels.get("conversation"),
        "version": int(version) or None if version.isdecimal() and len(version) < 10 else None,
    }


def _outcome(top: Span | None, models: list[Span]) -> dict[str, Any]:
    last = [*([top] if top else []), *models[-1:]]
    output = next((span.output for span in last if span.output), None)
    error = last[0].error or (None if output else last[-1].error)
    status = RunStatus.FAILED if error else RunStatus.COMPLETED
    return {"output": output, "error": error, "status": status}


def _timing(spans: list[Span]) -> dict[str, Any]:
    work = [span for span in spans if span.kind]
    start, end = min(span.start for span in work), max(span.end for span in work)
    if not start:
        return {}
    latency = min(max(end - start, 0) // 10**6, MAX_COUNT)
    return {"created_at": datetime.fromtimestamp(start / 1e9, UTC), "latency_ms": latency}


def _usage(paid: list[Span]) -> dict[str, int]:
    read, written = (min(sum(span.tokens[n] for span in paid), MAX_COUNT) for n in (0, 1))
    return {"input_tokens": read, "output_tokens": written}


def _tool_calls(own: list[Span], models: list[Span]) -> list[dict[str, Any]]:
    """A call shows in the messages of each later model call, and may have a span too."""
    calls: dict[tuple[Any, ...], dict[str, Any]] = {}
    for span in models:
        for key, call in _keyed(span.calls):
            calls[key] = call if call["result"] is not None else calls.get(key, call)
    unmatched = _Unmatched(calls)
    for span in (span for span in own if span.kind == TOOL):
        (call,) = span.calls
        key = unmatched.take(call) or (span.id,)
        seen = {part: value for part, value in calls.get(key, {}).items() if value is not None}
        calls[key] = call | seen | {"error": span.error}
    return [_tool_call(call) for call in calls.values() if call["name"]]


class _Unmatched:
    """The calls of the messages for which no span was found yet, each as `_keyed` knows it."""

    def __init__(self, keys: Collection[tuple[Any, ...]]) -> None:
        self._taken: set[tuple[Any, ...]] = set()
        self._queues: dict[tuple[Any, ...], list[tuple[Any, ...]]] = {}
        for key in reversed(list(keys)):
            call_id, name, _ = key
            for way in ((name,), (name, call_id)):
                self._queues.setdefault(way, []).append(key)

    def take(self, call: Call) -> tuple[Any, ...] | None:
        """The first with its name and its id. Where either has no id, the name is enough."""
        name = call["name"]
        for way in [(name, call["id"]), (name, None)] if call["id"] else [(name,)]:
            queue = self._queues.get(way, [])
            while queue:
                if (key := queue.pop()) not in self._taken:
                    self._taken.add(key)
                    return key
        return None


def _keyed(calls: list[Call]) -> list[tuple[tuple[Any, ...], Call]]:
    """Some providers give no ids, or the same one in every step."""
    repeats: dict[tuple[Any, ...], int] = {}
    keyed = []
    for call in calls:
        key = (call["id"], call["name"])
        repeats[key] = repeats.get(key, 0) + 1
        keyed.append(((*key, repeats[key]), call))
    return keyed


def _tool_call(call: dict[str, Any]) -> dict[str, Any]:
    error = call.get("error")
    return {
        "name": call["name"],
        "arguments": _arguments(call["arguments"] or "{}"),
        "result": error if call["result"] is None else call["result"],
        "outcome": CallOutcome.FAILED if error else CallOutcome.EXECUTED,
    }


def _arguments(text: str) -> dict[str, Any]:
    """What is no object, or is nested too deeply to store, stays text."""
    try:
        arguments = meant(from_json(text.encode(errors="replace"), allow_inf_nan=False))
    except ValueError:
        arguments = None
    return arguments if isinstance(arguments, dict) else {"input": text}
