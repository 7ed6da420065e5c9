"""Langfuse's exports of traces, observations and scores, from its tables, storage and API."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from json import loads
from typing import Any

from pydantic import ValidationError

from rules.conversation import RunRecord
from rules.errors import invalid
from rules.files.columns import plain_name
from rules.files.dates import DateReader
from rules.files.foreign import every_row
from rules.files.langfuse_scores import Score, ratings_of, score_of, scores_in_columns
from rules.files.spelled import meant
from rules.files.table import Loaded, Part
from rules.traces.messages import first, loose_exchange, objects, structure, written
from rules.traces.runs import runs_in
from rules.traces.spans import CHAIN, MODEL, SEARCH, TOOL, Span, count_of
from rules.values import explain, storable_json

_KINDS = {"GENERATION": MODEL, "TOOL": TOOL, "RETRIEVER": SEARCH}
_LISTS = ("data", "traces", "observations", "scores")


@dataclass
class _Export:
    spans: dict[str, dict[str, Span]] = field(default_factory=lambda: defaultdict(dict))
    """By trace and id. A trace's own row is the span with the empty id."""
    scores: list[Score] = field(default_factory=list)


def is_langfuse(row: dict[str, Any]) -> bool:
    return any(_kind(item) for item in _items(row))


def read_langfuse(data: bytes, filename: str) -> Loaded[RunRecord]:
    export = _Export()
    for place, row in every_row(data, filename):
        try:
            for item in _items(meant(row)):
                _take(export, item)
        except ValueError as error:
            raise invalid(f"{filename}, {place}: {error}. Nothing was imported.") from None
    ratings, notes = ratings_of(export.scores)
    found = ((key, _part(key, spans, filename)) for key, spans in export.spans.items())
    parts = {key: part for key, part in found if part}
    records = [
        part.record.model_copy(update=ratings.pop(key, {}))
        for key, part in parts.items()
        if part.asks
    ]
    if skipped := len(export.spans) - len(records):
        notes.append(f"{skipped:,} traces have no input, and make no run of their own.")
    later = {trace: (each["rating"], each["comment"]) for trace, each in ratings.items()}
    return Loaded(records, [f"{filename}: {note}" for note in notes], later, parts)


def _items(row: dict[str, Any], depth: int = 2) -> Iterator[dict[str, Any]]:
    """The row, and those that a page of the API or the download of a trace or session holds."""
    yield row
    for name in ("trace", *_LISTS):
        inner = row.get(name)
        for item in inner if isinstance(inner, list) else [inner]:
            if depth and isinstance(item, dict):
                yield from _items(item, depth - 1)


def _kind(item: dict[str, Any]) -> str | None:
    keys = set(map(plain_name, item))
    if {"traceid", "name", "datatype"} <= keys:
        return "score"
    if {"id", "traceid", "starttime", "type"} <= keys:
        return "observation"
    own = keys & {"bookmarked", "htmlpath"} or {"projectid", "release"} <= keys
    return "trace" if own and {"id", "timestamp"} <= keys else None


def _take(export: _Export, item: dict[str, Any]) -> None:
    row = {plain_name(key): storable_json(_unquoted(value)) for key, value in item.items()}
    kind = _kind(item)
    if kind == "score":
        export.scores.append(score_of(row))
    elif kind:
        span = _trace(row) if kind == "trace" else _observation(row)
        export.spans[span.trace_id][span.id] = span
        if kind == "trace":
            export.scores += scores_in_columns(span.trace_id, item)


def _unquoted(value: Any) -> Any:
    """Text is often written as a JSON string within its cell."""
    if isinstance(value, str) and value[:1] == value[-1:] == '"':
        with suppress(ValueError):
            return loads(value)
    return value


def _nanoseconds(cell: Any) -> int:
    return int(DateReader()(cell).timestamp() * 1000) * 10**6 if cell else 0


def _labels(row: dict[str, Any]) -> dict[str, str]:
    cells = {"user": row.get("userid"), "conversation": row.get("sessionid")}
    cells["cost"] = first(row, "totalcost", "calculatedtotalcost")
    return {label: str(cell)[:200] for label, cell in cells.items() if cell}


def _trace(row: dict[str, Any]) -> Span:
    at, said = _nanoseconds(row["timestamp"]), loose_exchange(row.get("input"), row.get("output"))
    return Span(str(row["id"]), "", None, at, at, None, CHAIN, _labels(row), [0] * 4, **said)


def _observation(row: dict[str, Any]) -> Span:
    parent = str(row.get("parentobservationid") or "")
    kind = _KINDS.get(str(row["type"]), None if parent else CHAIN)
    start, usage = _nanoseconds(row["starttime"]), next(iter(objects(row.get("usagedetails"))), {})
    # Langfuse counts cached and reasoning tokens apart, as `input_…` and `output_…`.
    tokens = [
        sum(count_of(n) for k, n in usage.items() if side in k) for side in ("input", "output")
    ]
    return Span(
        trace_id=str(row["traceid"]),
        id=str(row["id"]),
        parent=parent,
        start=start,
        end=_nanoseconds(row.get("endtime")) or start,
        error=str(row.get("statusmessage") or "error") if row.get("level") == "ERROR" else None,
        kind=kind,
        labels=_labels(row),
        tokens=tokens,
        **_content(kind, row),
    )


def _content(kind: str | None, row: dict[str, Any]) -> dict[str, Any]:
    given, answered = row.get("input"), row.get("output")
    if kind == TOOL:
        call = {"name": row.get("name"), "arguments": given, "result": answered, "id": None}
        return {"calls": [{part: written(value) for part, value in call.items()}]}
    if kind == SEARCH:
        found = structure(answered)
        texts = map(written, found if isinstance(found, list) else [answered])
        return {"passages": [{"text": text} for text in texts if text]}
    return loose_exchange(given, answered) if kind else {}


def _part(trace_id: str, spans: dict[str, Span], filename: str) -> Part | None:
    own = spans.get("")
    said = tuple(name for name in ("input", "output") if own and getattr(own, name))
    if own and not own.input and len(spans) > 1:
        own.kind = None
    if record := _record(trace_id, spans, filename):
        return Part(record, said, asks=True)
    stand_in = replace(own or Span(trace_id, "", None, 0, 0), kind=CHAIN, input="?", tokens=[0] * 4)
    if not own:
        stand_in.start = stand_in.end = min(span.start for span in spans.values())
    record = _record(trace_id, spans | {"": stand_in}, filename)
    return Part(record, said, asks=False) if record else None


def _record(trace_id: str, spans: dict[str, Span], filename: str) -> RunRecord | None:
    # An export of one period may lack a parent, and the trace is above every observation.
    placed = (s if s.parent in spans or not s.id else replace(s, parent="") for s in spans.values())
    try:
        for traced in runs_in(list(placed)):
            costs = (span.labels.get("cost", "0") for span in traced.paid)
            more = {"id": trace_id, "cost_usd": sum(map(Decimal, costs)) or None}
            timed = {"latency_ms": traced.record.latency_ms or None}
            return RunRecord.model_validate(dict(traced.record) | more | timed)
    except (ValueError, ArithmeticError) as error:
        why = explain(error) if isinstance(error, ValidationError) else "a number is not valid"
        raise invalid(
            f"{filename}, trace {trace_id[:40]!r}: {why}. Nothing was imported."
        ) from None
    return None
