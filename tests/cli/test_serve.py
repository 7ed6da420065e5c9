import json
import os
import signal
import socket
import subprocess

import httpx2

from services.work.holders import is_dead, this_process
from tests.databases import only_embedded
from tests.servers import eventually


def has_ended(pid):
    """An orphan that nobody reaps stays in the process table, as a zombie."""
    if is_dead(this_process().removesuffix(str(os.getpid())) + str(pid)):
        return True
    return subprocess.getoutput(f"ps -o stat= -p {pid}").startswith("Z")


def test_a_server_greets_answers_logs_json_and_stops_cleanly(servers):
    server = servers.serve(REDRAFT_LOG_LEVEL="debug")
    link = server.greeting["setup_link"]

    assert link.startswith(server.url)
    assert httpx2.get(f"{server.url}/readyz?code=sesame", trust_env=False).status_code == 200
    assert server.stop() == 0
    entries = [json.loads(line) for line in server.log().splitlines()]
    assert [each["route"] for each in entries if "route" in each] == ["/readyz"]
    assert {each["level"] for each in entries} <= {"debug", "info"}
    assert "sesame" not in server.log() and link[-20:] not in server.log()


@only_embedded
def test_a_killed_child_is_replaced_and_a_killed_server_leaves_none(servers):
    server = servers.serve()
    (first,) = eventually(server.workers)

    os.kill(first, signal.SIGKILL)
    (second,) = eventually(lambda: server.workers()[1:])
    assert not has_ended(second)
    server.stop(signal.SIGKILL)

    eventually(lambda: has_ended(second))
    assert "The worker has stopped" in server.log()


def test_a_taken_port_is_named(redraft):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in redraft("serve", "--port", port, expect=2).stderr
