"""Spans a second over OTLP, from the first request until all can be queried, beside Phoenix."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx2
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from benchmarks import footprint
from benchmarks.numbered import apply_project, served
from benchmarks.results import _is_up
from tests.servers import eventually

TARGET = 20
SPANS_IN_TRACE = 4
TRACES_IN_BATCH = 128
"""512 spans, as the SDKs' batch processors send."""
OURS = '{ agent(name: "bot") { runs(first: 1) { totalCount } } }'
THEIRS = "{ projects { edges { node { recordCount } } } }"


def _model_call(number: int, answer: str) -> dict[str, Any]:
    said = [("system", "You answer questions about our shop. " * 20), ("user", f"Order {number}?")]
    messages = {
        f"llm.input_messages.{index}.message.{key}": value
        for index, turn in enumerate(said)
        for key, value in zip(("role", "content"), turn, strict=True)
    }
    return messages | {
        "openinference.span.kind": "LLM",
        "llm.model_name": "mock",
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content": answer,
        "llm.token_count.prompt": 200,
        "llm.token_count.completion": 20,
    }


def _trace(number: int) -> Iterator[dict[str, Any]]:
    """An agent span over two model calls and a tool call, which ends after them."""
    kind, answer = "openinference.span.kind", f"Order {number} has shipped."
    spans = [
        _model_call(number, "Let me look."),
        {kind: "TOOL", "tool.name": "order", "input.value": "{}", "output.value": "shipped"},
        _model_call(number, answer),
        {kind: "AGENT", "input.value": f"Order {number}?", "output.value": answer},
    ]
    root, began = SPANS_IN_TRACE * (number + 1), time.time_ns()
    for span_id, attributes in enumerate(spans, root - SPANS_IN_TRACE + 1):
        yield {
            "trace_id": root.to_bytes(16),
            "span_id": span_id.to_bytes(8),
            "parent_span_id": b"" if span_id == root else root.to_bytes(8),
            "name": attributes[kind],
            "start_time_unix_nano": began + span_id,
            "end_time_unix_nano": began + span_id + 10**6,
            "attributes": _pairs(attributes),
        }


def _pairs(attributes: dict[str, Any]) -> list[dict[str, Any]]:
    field = {str: "string_value", int: "int_value"}
    return [{"key": key, "value": {field[type(v)]: v}} for key, v in attributes.items()]


def _batch(numbers: range) -> bytes:
    group = {
        "resource": {"attributes": _pairs({"service.name": "bot"})},
        "scope_spans": [{"spans": [span for number in numbers for span in _trace(number)]}],
    }
    return ExportTraceServiceRequest(resource_spans=[group]).SerializeToString()


def _rate(http: httpx2.Client, traces: int, stored: Callable[[], int]) -> float:
    """One trace goes first and is not timed, so that neither side's imports count."""
    numbers = range(1, traces + 1)
    batches = [_batch(numbers[n : n + TRACES_IN_BATCH]) for n in range(0, traces, TRACES_IN_BATCH)]
    for bodies, expected in (([_batch(range(1))], 1), (batches, traces + 1)):
        began = time.perf_counter()
        for body in bodies:
            headers = {"content-type": "application/x-protobuf"}
            http.post("/v1/traces", content=body, headers=headers).raise_for_status()
        while stored() < expected * SPANS_IN_TRACE:
            assert time.perf_counter() - began < 600, "some spans never became queryable"
            time.sleep(0.1)
    return traces * SPANS_IN_TRACE / (time.perf_counter() - began)


def _ask(http: httpx2.Client, query: str) -> Any:
    return http.post("/graphql", json={"query": query}).raise_for_status().json()["data"]


def _redraft(folder: Path, traces: int) -> float:
    with served(folder, apply_project(folder, "http://127.0.0.1:9/v1", 1)) as api:
        api.http.base_url = api.url.removesuffix("/graphql")

        def stored() -> int:
            return api.query(OURS)["agent"]["runs"]["totalCount"] * SPANS_IN_TRACE

        return _rate(api.http, traces, stored)


def _phoenix(folder: Path, traces: int) -> float:
    port = footprint._free_port()
    command, variables = footprint._phoenix(str(folder), port)
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(command, env=os.environ | variables, **silent) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):

        def stored() -> int:
            projects = _ask(http, THEIRS)["projects"]["edges"]
            return sum(project["node"]["recordCount"] for project in projects)

        try:
            eventually(lambda: _is_up(http))
            return _rate(http, traces, stored)
        finally:
            process.kill()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", type=int, default=1280, help="each of four spans")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        ours = _redraft(Path(first), options.traces)
        peer = _phoenix(Path(second), options.traces) if footprint.PHOENIX.exists() else None
    met = peer and ours / peer >= TARGET
    beside = "Phoenix is not installed | | not measured"
    if peer:
        verdict = f"at least {TARGET}×, {'met' if met else 'missed'}"
        beside = f"Phoenix: {peer:,.0f} spans/s | {ours / peer:.1f}× faster | {verdict}"
    row = f"| Trace ingest until queryable | {ours:,.0f} spans/s | {beside} |"
    report = {"redraft_spans_per_s": ours, "phoenix_spans_per_s": peer, "met": met}
    print(json.dumps(report) if options.json else row)
    return int(met is False)


if __name__ == "__main__":
    sys.exit(main())
