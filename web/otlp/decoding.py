"""OTLP's messages, from protobuf or JSON, as spans and evaluations."""

import base64
import gzip
import io
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import DecodeError
from opentelemetry.proto.collector.logs.v1 import logs_service_pb2 as logs
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as traces
from opentelemetry.proto.trace.v1.trace_pb2 import SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK, Status

from rules.errors import invalid
from rules.json_size import MAX_VALUES, has_too_many_values
from rules.traces.evaluations import EVENT, Evaluation, read_evaluation
from rules.traces.logged import MESSAGE_EVENTS, Event, log_of
from rules.traces.spans import Span, labels_of, read_span
from rules.values import storable
from schema.errors import Rejection
from services.traces.senders import Rejected
from web.graphql.http import MAX_BODY
from web.otlp.wire_size import MAX_FIELDS, has_too_many_fields

MAX_ITEMS = 50_000
_HEXADECIMAL = ("traceId", "spanId", "parentSpanId")


@dataclass(slots=True)
class Export:
    spans: list[Span] = field(default_factory=list)
    evaluations: list[Evaluation] = field(default_factory=list)
    rejected: Rejected = field(default_factory=Rejected)


def read_export(signal: str, body: bytes, is_json: bool, is_gzip: bool) -> Export:
    kind = traces.ExportTraceServiceRequest if signal == "traces" else logs.ExportLogsServiceRequest
    message, body = kind(), _inflated(body) if is_gzip else body
    try:
        if has_too_many_values(body) if is_json else has_too_many_fields(body, kind.DESCRIPTOR):
            most = f"{MAX_VALUES:,} values" if is_json else f"{MAX_FIELDS:,} fields"
            raise Rejection("BODY_TOO_LARGE", f"A request holds at most {most}.", 413)
        if is_json:
            document = json.loads(body, object_hook=_as_protobuf_json)
            json_format.ParseDict({**document}, message, ignore_unknown_fields=True)
        else:
            message.ParseFromString(body)
    except (ValueError, TypeError, IndexError, RecursionError, DecodeError, json_format.ParseError):
        raise invalid(f"The body is not an OTLP export of {signal}.") from None
    return _traces(message) if signal == "traces" else _logs(message)


def write_response(signal: str, rejected: Rejected, is_json: bool) -> bytes:
    partial = {"error_message": " ".join(rejected.reasons)}
    kind: Any = logs.ExportLogsServiceResponse
    if signal == "traces":
        kind, counted = traces.ExportTraceServiceResponse, {"rejected_spans": rejected.count}
    else:
        counted = {"rejected_log_records": rejected.count}
    return encoded(kind(partial_success=partial | counted if rejected.reasons else None), is_json)


def encoded(message: Any, is_json: bool) -> bytes:
    return json_format.MessageToJson(message).encode() if is_json else message.SerializeToString()


def _inflated(body: bytes) -> bytes:
    try:
        inflated = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_BODY + 1)
    except (OSError, EOFError, zlib.error):
        raise invalid("The body is not valid gzip.") from None
    if len(inflated) > MAX_BODY:
        why = f"A request holds at most {MAX_BODY >> 20} MiB, also when decompressed."
        raise Rejection("BODY_TOO_LARGE", why, 413)
    return inflated


def _as_protobuf_json(item: dict[str, Any]) -> dict[str, Any]:
    """OTLP writes ids in hexadecimal where protobuf expects base64, which fails on odd keys."""
    if not all(map(str.isascii, item)):
        item = {key: value for key, value in item.items() if key.isascii()}
    for key, value in item.items():
        if isinstance(value, str) and key in _HEXADECIMAL:
            item[key] = base64.b64encode(bytes.fromhex(value)).decode()
        elif isinstance(value, str):
            item[key] = storable(value)
    return item


def _require_few(count: int) -> None:
    if count > MAX_ITEMS:
        why = f"A request holds at most {MAX_ITEMS:,} spans, events or log records."
        raise Rejection("BODY_TOO_LARGE", why, 413)


def _traces(message: Any) -> Export:
    export, groups = Export(), message.resource_spans
    _require_few(sum(len(scope.spans) for group in groups for scope in group.scope_spans))
    for group in groups:
        shared = labels_of(_attributes(group.resource.attributes))
        for span in (span for scope in group.scope_spans for span in scope.spans):
            if _id(span.trace_id, 16) and _id(span.span_id, 8):
                export.spans.append(_span(span, shared))
                if span.events:
                    _read_events(span, export)
            else:
                export.rejected.add(1, "A span needs a trace id of 16 bytes and an id of 8.")
    _require_few(len(export.evaluations))
    return export


def _span(span: Any, shared: dict[str, str]) -> Span:
    failed = span.status.code == Status.STATUS_CODE_ERROR
    is_remote = span.flags & SPAN_FLAGS_CONTEXT_IS_REMOTE_MASK
    return read_span(
        storable(span.name),
        _attributes(span.attributes),
        shared,
        trace_id=span.trace_id.hex(),
        id=span.span_id.hex(),
        parent=None if is_remote else _id(span.parent_span_id, 8),
        start=span.start_time_unix_nano,
        end=span.end_time_unix_nano,
        error=storable(span.status.message) or "The span ended with an error." if failed else None,
    )


def _read_events(span: Any, export: Export) -> None:
    ids = span.trace_id.hex(), span.span_id.hex()
    read = (each for each in span.events if each.name == EVENT or each.name in MESSAGE_EVENTS)
    events = [Event(each.name, each.time_unix_nano, _attributes(each.attributes)) for each in read]
    export.evaluations += [
        read_evaluation(e.attributes, *ids, e.at) for e in events if e.name == EVENT
    ]
    if messages := [event for event in events if event.name != EVENT]:
        export.spans.append(log_of(*ids, messages, {}))


def _logs(message: Any) -> Export:
    export, groups = Export(), message.resource_logs
    _require_few(sum(len(scope.log_records) for group in groups for scope in group.scope_logs))
    for group in groups:
        calls: dict[tuple[str, str], list[Event]] = {}
        for record in (record for scope in group.scope_logs for record in scope.log_records):
            event, trace_id, span_id = (
                _event(record),
                _id(record.trace_id, 16),
                _id(record.span_id, 8),
            )
            if event.name == EVENT:
                export.evaluations.append(
                    read_evaluation(event.attributes, trace_id, span_id, event.at)
                )
            elif event.name in MESSAGE_EVENTS and trace_id and span_id:
                calls.setdefault((trace_id, span_id), []).append(event)
            elif event.name in MESSAGE_EVENTS:
                export.rejected.add(1, "A logged message needs the context of its span.")
        shared = labels_of(_attributes(group.resource.attributes))
        export.spans += [log_of(*ids, events, shared) for ids, events in calls.items()]
    return export


def _event(record: Any) -> Event:
    attributes = _attributes(record.attributes)
    name = record.event_name or str(attributes.get("event.name"))
    at = record.time_unix_nano or record.observed_time_unix_nano
    return Event(name, at, attributes, _value(record.body))


def _id(raw: bytes, size: int) -> str | None:
    return raw.hex() if len(raw) == size and any(raw) else None


def _attributes(pairs: Iterable[Any]) -> dict[str, Any]:
    return {storable(pair.key): _value(pair.value) for pair in pairs}


def _value(value: Any) -> Any:
    kind = value.WhichOneof("value")
    if kind == "string_value":
        return storable(value.string_value)
    if kind == "array_value":
        return [_value(item) for item in value.array_value.values]
    if kind == "kvlist_value":
        return _attributes(value.kvlist_value.values)
    return None if kind in (None, "bytes_value") else getattr(value, kind)
