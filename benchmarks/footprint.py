"""From starting a server on an empty folder to its first GraphQL answer, and its idle memory."""

import argparse
import contextlib
import json
import os
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx2

ROOT = Path(__file__).parent.parent
PHOENIX = ROOT / "benchmarks/.peers/phoenix/bin/phoenix"
MEASURES = {
    "seconds": ("Start to first answer", "{:.1f} s", 1 / 3),
    "megabytes": ("Idle memory, all processes", "{:.0f} MB", 2 / 3),
}

Launch = Callable[[str, int], tuple[list[str], dict[str, str]]]


def _redraft(folder: str, port: int) -> tuple[list[str], dict[str, str]]:
    command = [sys.executable, str(ROOT / "redraft.py"), "serve", f"--port={port}"]
    return command, {"REDRAFT_HOME": folder}


def _phoenix(folder: str, port: int) -> tuple[list[str], dict[str, str]]:
    return [str(PHOENIX), "serve"], {
        "PHOENIX_WORKING_DIR": folder,
        "PHOENIX_HOST": "127.0.0.1",
        "PHOENIX_PORT": str(port),
        "PHOENIX_GRPC_PORT": str(_free_port()),
        "PHOENIX_TELEMETRY_ENABLED": "false",
        "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
    }


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _once(launch: Launch, settle: float) -> dict[str, float]:
    port = _free_port()
    with tempfile.TemporaryDirectory() as folder, httpx2.Client(trust_env=False) as client:
        command, variables = launch(folder, port)
        env = variables | {"PATH": os.environ["PATH"], "HOME": folder}
        began = time.perf_counter()
        with (log := Path(folder, "log")).open("w") as output:
            process = subprocess.Popen(command, env=env, cwd=folder, stdout=output, stderr=output)
        try:
            while not _answers(client, port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.02)
            seconds = time.perf_counter() - began
            time.sleep(settle)
            return {"seconds": seconds, "megabytes": _resident(process.pid) / 1024}
        finally:
            process.send_signal(signal.SIGTERM)
            process.wait()


def _answers(client: httpx2.Client, port: int) -> bool:
    """Redraft's answer to a caller without a key is a GraphQL error, which counts."""
    with contextlib.suppress(httpx2.TransportError):
        answer = client.post(f"http://127.0.0.1:{port}/graphql", json={"query": "{ __typename }"})
        return answer.status_code < 500 and bool(answer.json().keys() & {"data", "errors"})
    return False


def _resident(root: int) -> int:
    """Kilobytes of a process and its descendants. Pages that they share count for each."""
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="], text=True)
    rows = [tuple(map(int, line.split())) for line in table.splitlines()]

    def below(pid: int) -> int:
        return sum(size + below(child) for child, parent, size in rows if parent == pid)

    return below(root) + next(size for pid, _, size in rows if pid == root)


def _median(launch: Launch, runs: int, settle: float) -> dict[str, float]:
    found = [_once(launch, settle) for _ in range(runs)]
    return {name: statistics.median(each[name] for each in found) for name in MEASURES}


def _rows(ours: dict[str, float], peer: dict[str, float] | None) -> Iterator[str]:
    for name, (title, shape, target) in MEASURES.items():
        beside = "Phoenix is not installed | | not measured"
        if peer:
            ratio = ours[name] / peer[name]
            verdict = f"at most {target:.2f}×: {'met' if ratio <= target else 'missed'}"
            beside = f"Phoenix: {shape.format(peer[name])} | {ratio:.2f}× | {verdict}"
        yield f"| {title} | {shape.format(ours[name])} | {beside} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--settle", type=float, default=10, help="seconds before memory is read")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    ours = _median(_redraft, options.runs, options.settle)
    peer = _median(_phoenix, options.runs, options.settle) if PHOENIX.exists() else None
    met = peer and all(ours[name] <= peer[name] * each[-1] for name, each in MEASURES.items())
    report = {"redraft": ours, "phoenix": peer, "met": met}
    print(json.dumps(report, indent=2) if options.json else "\n".join(_rows(ours, peer)))
    return 1 if met is False else 0


if __name__ == "__main__":
    sys.exit(main())
