"""Whatever an exporter sends makes runs that can be stored, or is refused."""

import json
from dataclasses import asdict

import pydantic_core
import pytest
from google.protobuf import json_format

from rules.errors import invalid
from rules.traces.runs import runs_in
from rules.traces.spans import Span
from schema.errors import Rejection
from tests.fuzz.damage import assert_no_crash, flipped, reshaped
from tests.web.otlp.sending import agent, chat, export_of, said, span
from tests.web.otlp.test_logged import CALL, DETAILS, TALK, record
from tests.web.otlp.test_traces import ASKS, USAGE, tool_trace
from web.otlp import decoding

KIND = "openinference.span.kind"
ANSWERED = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "result": "a"}]}
TURNS = [said("user", "Where?"), {"role": "assistant", "parts": [ASKS]}, ANSWERED]
SPANS = [
    [None, agent("bot") | {"user.id": "ada", "redraft.version": "1", "final_result": "Done"}],
    [1, chat() | USAGE | {"gen_ai.input.messages": TURNS, "gen_ai.system_instructions": "Hi"}],
    [1, {KIND: "CHAIN", "input.value": {"messages": [{"type": "human", "content": "a"}]}}],
    [
        3,
        {
            KIND: "LLM",
            "llm.input_messages.0.message.content": "a",
            "llm.output_messages.0.message.tool_calls": [CALL],
        },
    ],
    [3, {KIND: "TOOL", "tool.name": "order", "input.value": {"n": 1}, "output.value": "b"}],
    [3, {KIND: "RETRIEVER", "gen_ai.retrieval.documents": [{"id": "a", "content": "b"}]}],
]
RATING = {"gen_ai.evaluation.name": "vote", "gen_ai.evaluation.score.value": 1, "user.id": "a"}
LOGS = [*([name, body, {}] for name, body in TALK), [DETAILS, "", chat()]]
LOGS += [["gen_ai.evaluation.result", "", RATING | {"gen_ai.evaluation.explanation": "Why"}]]


def value_of(given, draw):
    """Structured or as a JSON string, as instrumentation has both."""
    if isinstance(given, dict | list) and draw.random() < 0.2:
        return {"stringValue": json.dumps(given)}
    if isinstance(given, list):
        return {"arrayValue": {"values": [value_of(item, draw) for item in given]}}
    if isinstance(given, dict):
        return {"kvlistValue": {"values": pairs_of(given, draw)}}
    kinds = {str: "stringValue", bool: "boolValue", int: "intValue", float: "doubleValue"}
    return {} if given is None else {kinds[type(given)]: given}


def pairs_of(given, draw):
    items = given.items() if isinstance(given, dict) else ()
    return [{"key": key, "value": value_of(item, draw)} for key, item in items]


def odd_spans(draw):
    spans = []
    for number, (parent, attributes) in enumerate(SPANS, 1):
        parent = parent if draw.random() < 0.9 else draw.randrange(8)
        given = reshaped(attributes, draw) if draw.random() < 0.4 else attributes
        spans.append(span(number, parent, {}) | {"attributes": pairs_of(given, draw)})
    return "traces", json.dumps(export_of(*spans)).encode(), True


def odd_logs(draw):
    records = []
    for name, body, attributes in LOGS:
        given = {"body": body, "attributes": attributes}
        given = reshaped(given, draw) if draw.random() < 0.3 else given
        more = {"attributes": pairs_of(given.get("attributes"), draw)}
        records.append(record(name, 0, body=value_of(given.get("body"), draw), **more))
    document = {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}
    return "logs", json.dumps(document).encode(), True


def odd_envelope(draw):
    return "traces", json.dumps(reshaped(export_of(*tool_trace("ab" * 16)), draw)).encode(), True


def flipped_protobuf(draw):
    document = json.loads(
        json.dumps(export_of(*tool_trace("ab" * 16))), object_hook=decoding._as_protobuf_json
    )
    message = json_format.ParseDict(document, decoding.traces.ExportTraceServiceRequest())
    return "traces", flipped(message.SerializeToString(), draw), False


def read(sent):
    try:
        export = decoding.read_export(*sent, is_gzip=False)
    except Rejection as rejection:
        raise invalid(str(rejection)) from None
    kept = [pydantic_core.to_json(asdict(each)) for each in (*export.spans, *export.evaluations)]
    assert not any(b"\\u0000" in each.replace(b"\\\\", b"") for each in kept)
    spans = [Span(**pydantic_core.from_json(each)) for each in kept[: len(export.spans)]]
    for traced in runs_in({each.id: each for each in spans}.values()):
        pydantic_core.from_json(pydantic_core.to_json(traced.record.stored()))


@pytest.mark.parametrize("make", [odd_spans, odd_logs, odd_envelope, flipped_protobuf])
def test_an_odd_export(make):
    assert_no_crash(make, read, 50)
