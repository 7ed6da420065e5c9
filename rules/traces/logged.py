"""Messages that instrumentation sends as events or log records, beside the span of their call."""

from collections import Counter
from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from typing import Any

from rules.traces.messages import Said, exchange, first, read_messages, structure
from rules.traces.spans import AGENT, CHAIN, MODEL, Span, labels_of, messages_in, tokens_of
from rules.values import digest

_DETAILS = "gen_ai.client.inference.operation.details"
_CHOICE = "gen_ai.choice"
_ROLES = {
    f"gen_ai.{role}.message": role for role in ("system", "developer", "user", "assistant", "tool")
}
MESSAGE_EVENTS = frozenset((_DETAILS, _CHOICE, *_ROLES))


@dataclass(frozen=True, slots=True)
class Event:
    name: str
    at: int
    """In nanoseconds."""
    attributes: dict[str, Any]
    body: Any = None


def log_of(trace_id: str, span_id: str, events: Sequence[Event], shared: dict[str, str]) -> Span:
    """A request's events of one call, as a child of its span: so either waits for the other."""
    attributes = {key: value for event in events for key, value in event.attributes.items()}
    logged = [
        {"at": event.at, "reply": is_reply, "said": asdict(said)}
        for event in events
        for is_reply, messages in zip((False, True), _messages(event), strict=True)
        for said in messages
    ]
    times, key = [event.at for event in events], f"{span_id}-{digest(logged)}"
    known: dict[str, Any] = {"labels": shared | labels_of(attributes), "logged": logged}
    return Span(
        trace_id, key, span_id, min(times), max(times), tokens=tokens_of(attributes), **known
    )


def _messages(event: Event) -> tuple[list[Said], list[Said]]:
    """What was sent, and what was received. The event of a span has its body in attributes."""
    if event.name == _DETAILS:
        return messages_in(event.attributes)
    given = event.body or event.attributes.get("gen_ai.event.content") or event.attributes
    body = held if isinstance(held := structure(given), dict) else {"content": given}
    if event.name == _CHOICE:
        reply = first(body, "message", "content")
        return [], read_messages(
            [reply if isinstance(reply, dict) else {"content": reply}], "assistant"
        )
    message = body | {"role": _ROLES[event.name], "tool_call_id": first(body, "id", "tool_call_id")}
    return read_messages([message], ""), []


def with_logged(spans: Collection[Span]) -> Collection[Span]:
    """The spans, with what was logged for each. Logs stand in for a span that never came."""
    logs: dict[str, list[Span]] = {}
    for span in spans:
        if span.logged and span.parent:
            logs.setdefault(span.parent, []).append(span)
    if not logs:
        return spans
    known = {span.id: span for span in spans}
    for span_id, own in logs.items():
        own.sort(key=lambda log: (log.start, log.end, log.id))
        span = known.get(span_id) or replace(own[-1], id=span_id, parent=None, start=own[0].start)
        if span.kind in (None, MODEL, AGENT, CHAIN):
            told = {key: value for key, value in _exchange(own).items() if not getattr(span, key)}
            tokens = span.tokens or own[-1].tokens
            known[span_id] = replace(span, kind=span.kind or MODEL, tokens=tokens, **told)
    return known.values()


def _exchange(logs: list[Span]) -> dict[str, Any]:
    """A message that came in two requests counts once, and one that was said twice twice."""
    entries: dict[tuple[str, int], dict[str, Any]] = {}
    for log in logs:
        repeats: Counter[str] = Counter()
        for entry in log.logged:
            repeats[key := digest(entry)] += 1
            entries.setdefault((key, repeats[key]), entry)
    sides: dict[bool, list[Said]] = {False: [], True: []}
    for entry in sorted(entries.values(), key=lambda entry: entry["at"]):
        sides[entry["reply"]].append(Said(**deepcopy(entry["said"])))
    return exchange(sides[False], sides[True])
