"""Real `redraft serve` and `redraft worker` processes, for tests and benchmarks."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import httpx2
import pytest
from websockets.sync.client import connect

from tests.support import ROOT, Api

PATIENCE = 90
UNSET = dict.fromkeys(("REDRAFT_DATABASE_URL", "REDRAFT_REDIS_URL", "REDRAFT_SECRET_KEY"), "")


def eventually(look):
    """The first answer of `look` that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


@dataclass
class Running:
    process: subprocess.Popen
    log_file: Path
    greeting: dict = field(default_factory=dict)

    @property
    def url(self):
        return self.greeting["url"]

    def log(self):
        return self.log_file.read_text()

    def workers(self):
        """The process ids of the workers that have been ready, in order."""
        lines = (line for line in self.log().splitlines() if "worker is ready" in line)
        return [json.loads(line)["process"] for line in lines]

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)


class Servers:
    """Starts processes on one database, and ends them all. Keywords are further variables."""

    def __init__(self, environment, folder):
        self.environment, self.folder, self.started = UNSET | environment, folder, []

    def serve(self, port=0, **variables):
        return self._start("serve", f"--port={port}", **variables)

    def worker(self, **variables):
        return self._start("worker", **variables)

    def serve_and_work(self, **variables):
        """A server whose jobs get done, in either mode."""
        if self.environment["REDRAFT_REDIS_URL"]:
            self.worker(**variables)
        return self.serve(**variables)

    def close(self):
        """A killed server's child ends by itself."""
        for each in self.started:
            each.stop(signal.SIGKILL)
            each.process.stdout.close()

    def _start(self, *arguments, **variables):
        log_file = self.folder / f"{arguments[0]}-{len(self.started)}.log"
        with log_file.open("a") as log:
            process = subprocess.Popen(
                [sys.executable, ROOT / "redraft.py", *arguments, "--json"],
                env=os.environ | self.environment | variables,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        running = Running(process, log_file)
        self.started.append(running)
        lines = []
        while lines[-1:] != ["}\n"]:
            lines.append(process.stdout.readline())
            assert lines[-1], running.log()
        running.greeting = json.loads("".join(lines))
        assert "error" not in running.greeting, running.log()
        return running


class Remote(Api):
    """`Api` over the network: the same calls, to a running server with a key."""

    def __init__(self, url, key):
        self.url, self.authorization = f"{url}/graphql", f"Bearer {key}"
        headers = {"Authorization": self.authorization}
        self.http = httpx2.Client(headers=headers, timeout=PATIENCE, trust_env=False)

    def query(self, query, /, **variables):
        answer = self.http.post(self.url, json={"query": query, "variables": variables}).json()
        assert "errors" not in answer, answer
        return answer["data"]

    @contextlib.contextmanager
    def subscribe(self, query, /, **variables):
        """Gives a function that waits for the next result of the subscription's one field."""
        address = self.url.replace("http", "ws", 1)
        with connect(address, subprotocols=["graphql-transport-ws"], proxy=None) as socket:

            def receive():
                frame = json.loads(socket.recv(PATIENCE))
                assert frame["type"] == "next" and "errors" not in frame["payload"], frame
                return next(iter(frame["payload"]["data"].values()))

            hello = {"type": "connection_init", "payload": {"authorization": self.authorization}}
            socket.send(json.dumps(hello))
            assert json.loads(socket.recv(PATIENCE))["type"] == "connection_ack"
            operation = {"query": query, "variables": variables}
            socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": operation}))
            yield receive


@pytest.fixture
def servers(environment, tmp_path):
    """`servers.serve().url` is a server on the database of `store`, `api` and `redraft`."""
    with contextlib.closing(Servers(environment, tmp_path)) as started:
        yield started
