"""A mutation and its event while an eval runs flat out, against the same server when idle."""

import argparse
import contextlib
import json
import multiprocessing
import random
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace

from tests import shop
from tests.scripted.server import ModelServer, Say
from tests.servers import Remote, Servers, eventually
from tests.support import Command

TARGET = 5
WARM_UP = 10
MODEL_SECONDS, CONCURRENCY = 0.2, 256
LONGEST_GAP = 0.04
WATCH = """subscription($id: ID!, $after: String) {
    agentChanged(id: $id, after: $after) { agent { draft { revision } } } }"""


def _play_model(pipe: Connection) -> None:
    with ModelServer() as server:
        server.script = lambda body: Say(shop.STALE, delay=MODEL_SECONDS)
        pipe.send(server.url)
        threading.Event().wait()


@contextlib.contextmanager
def _model() -> Iterator[SimpleNamespace]:
    """In a process of its own, so that it does not slow the client that measures."""
    near, far = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_play_model, args=[far])
    process.start()
    try:
        yield SimpleNamespace(url=near.recv())
    finally:
        process.kill()


@contextlib.contextmanager
def _server() -> Iterator[Remote]:
    with tempfile.TemporaryDirectory() as name:
        servers = Servers({"REDRAFT_HOME": f"{name}/home"}, Path(name))
        key = Command(Path(name), servers.environment).json("key", "create", "--role", "admin")
        server = servers.serve()
        try:
            eventually(server.workers)
            yield Remote(server.url, key["key"])
        finally:
            server.stop()


def _p95s(remote: Remote, name: str, rounds: int) -> dict[str, float]:
    """Milliseconds from sending a mutation to its answer, and to its event on a WebSocket."""
    agent = remote.do("agentCreate", "agent { id }", name=name, spec=_spec(0))["id"]
    after, gaps = remote.query("{ cursor }")["cursor"], random.Random(0)
    seconds: dict[str, list[float]] = {"mutation": [], "event": []}
    with remote.subscribe(WATCH, id=agent, after=after) as receive, ThreadPoolExecutor(1) as ear:
        for revision in range(1, WARM_UP + rounds + 1):
            heard = ear.submit(lambda: (receive(), time.perf_counter()))
            time.sleep(gaps.uniform(0, LONGEST_GAP))
            began = time.perf_counter()
            remote.do("agentDraftUpdate", id=agent, revision=revision, spec=_spec(revision))
            seconds["mutation"].append(time.perf_counter() - began)
            event, arrived = heard.result()
            assert event["agent"]["draft"]["revision"] == revision + 1
            seconds["event"].append(arrived - began)
    return {
        what: 1000 * statistics.quantiles(times[WARM_UP:], n=20)[-1]
        for what, times in seconds.items()
    }


def _spec(number: int) -> dict[str, str]:
    return {"model": "main", "instructions": f"{shop.INSTRUCTIONS}Edit {number}."}


def _tries_done(remote: Remote, run: str) -> int:
    found = remote.node(run, "EvalRun", "status reason triesDone")
    assert found["status"] in ("QUEUED", "RUNNING"), f"The eval ended; give more --cases. {found}"
    return found["triesDone"]


def measure(rounds: int, cases: int) -> dict[str, object]:
    rows = [{"input": f"Can I return item {n}?", "contains": "days"} for n in range(cases)]
    with _model() as model, _server() as remote:
        dataset = shop.open_shop(remote, model, runs=None, cases=rows).dataset
        idle = _p95s(remote, "idle", rounds)
        start = {"dataset": dataset, "confirmedUsd": "1000", "concurrency": CONCURRENCY}
        run = remote.do("evalRunStart", "evalRun { id }", **start)["id"]
        eventually(lambda: _tries_done(remote, run) > CONCURRENCY)
        before, began = _tries_done(remote, run), time.perf_counter()
        loaded = _p95s(remote, "loaded", rounds)
        pace = (_tries_done(remote, run) - before) / (time.perf_counter() - began)
    ratios = {what: loaded[what] / idle[what] for what in idle}
    report = {"idle_p95_ms": idle, "loaded_p95_ms": loaded, "ratio": ratios, "cases_per_s": pace}
    return report | {"target": TARGET, "met": max(ratios.values()) <= TARGET}


def _rows(report: dict) -> Iterator[str]:
    for what, ratio in report["ratio"].items():
        yield (
            f"| p95 of the {what}, while an eval runs at {report['cases_per_s']:,.0f} cases/s "
            f"| {report['loaded_p95_ms'][what]:.1f} ms "
            f"| idle: {report['idle_p95_ms'][what]:.1f} ms "
            f"| {ratio:.1f}× | at most {TARGET}×: {'met' if ratio <= TARGET else 'missed'} |"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--cases", type=int, default=40_000)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    report = measure(options.rounds, options.cases)
    print(json.dumps(report, indent=2) if options.json else "\n".join(_rows(report)))
    return 0 if report["met"] else 1


if __name__ == "__main__":
    sys.exit(main())
