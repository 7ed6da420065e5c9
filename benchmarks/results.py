"""A page of eval results with their cases and scores over GraphQL, beside Phoenix."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2

from benchmarks import footprint
from benchmarks.numbered import apply_project, mock_model, run_through, served
from tests.servers import eventually

TARGET = 10
OURS = """results(first: %d) { nodes { case { input }
    tries { status run { output } scores { name passed reason } } } }"""
THEIRS = """query($id: ID!, $rows: Int!) { node(id: $id) { ... on Experiment { runs(first: $rows) {
    edges { node { output example { revision { input } }
        annotations { edges { node { name score explanation } } } } } } } } }"""


def _median_ms(fetch: Callable[[], list[Any]], rows: int) -> float:
    times = []
    for _ in range(7):
        began = time.perf_counter()
        assert len(fetch()) == rows
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def _redraft(folder: Path, rows: int) -> float:
    with mock_model(0) as url, served(folder, apply_project(folder, url, rows)) as api:
        run_id = run_through(api, rows, 64)
        return _median_ms(
            lambda: api.node(run_id, "EvalRun", OURS % rows)["results"]["nodes"], rows
        )


def _phoenix(folder: Path, rows: int) -> float:
    port = footprint._free_port()
    command, variables = footprint._phoenix(str(folder), port)
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(command, env=os.environ | variables, **silent) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        try:
            eventually(lambda: _is_up(http))
            query = {"query": THEIRS, "variables": {"id": _experiment(http, rows), "rows": rows}}
            return _median_ms(lambda: _post(http, "/graphql", query)["node"]["runs"]["edges"], rows)
        finally:
            process.kill()


def _is_up(http: httpx2.Client) -> bool:
    try:
        return http.get("/healthz").is_success
    except httpx2.TransportError:
        return False


def _post(http: httpx2.Client, path: str, body: dict[str, Any]) -> Any:
    return http.post(path, json=body).raise_for_status().json()["data"]


def _experiment(http: httpx2.Client, rows: int) -> str:
    inputs = [{"input": f"Question {number}"} for number in range(rows)]
    upload = {"action": "create", "name": "questions", "inputs": inputs}
    dataset = "/v1/datasets/" + _post(http, "/v1/datasets/upload?sync=true", upload)["dataset_id"]
    experiment = _post(http, f"{dataset}/experiments", {})["id"]
    times = dict.fromkeys(("start_time", "end_time"), "2025-01-01T00:00:00Z")
    result = {"score": 1, "explanation": 'The answer contains "OK".'}
    for example in http.get(f"{dataset}/examples").json()["data"]["examples"]:
        node = example.get("node_id", example["id"])
        run = {"dataset_example_id": node, "output": "OK", "repetition_number": 1}
        run_id = _post(http, f"/v1/experiments/{experiment}/runs", run | times)["id"]
        score = {"experiment_run_id": run_id, "name": "contains", "annotator_kind": "CODE"}
        _post(http, "/v1/experiment_evaluations", score | times | {"result": result})
    return experiment


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        ours = _redraft(Path(first), options.rows)
        peer = _phoenix(Path(second), options.rows) if footprint.PHOENIX.exists() else None
    met = peer and peer / ours >= TARGET
    beside = "Phoenix is not installed | | not measured"
    if peer:
        verdict = f"at least {TARGET}×, {'met' if met else 'missed'}"
        beside = f"Phoenix: {peer:,.0f} ms | {peer / ours:.1f}× faster | {verdict}"
    row = f"| {options.rows:,} results with case, answer and scores | {ours:,.0f} ms | {beside} |"
    print(json.dumps({"redraft_ms": ours, "phoenix_ms": peer, "met": met}) if options.json else row)
    return int(met is False)


if __name__ == "__main__":
    sys.exit(main())
