"""Loads Redraft once and forks a `redraft` for each request, which saves a second or two of CPU.

Its processes are the product's, with shorter pauses and queues. Leases keep their length, so that
a slow machine loses none. They all end when its standard input does.
"""

import contextlib
import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
import threading

from cli import app, serving
from jobs import child, sweeper
from services.evals import shares
from services.spending import gateway
from services.work import execution, outages, outbox, redis_backend
from subscriptions import inbox
from tests.faults import birth

LOADED_ON_USE = [
    "cli.background",
    "cli.evaluating",
    "cli.views.reports",
    "dramatiq.brokers.redis",
    "llm.providers.client",
    "psycopg",
    "web.graphql_schema",
]


def scale_down():
    sweeper.SWEEP_SECONDS = execution.HEARTBEAT_SECONDS = 0.5
    child.LONGEST_PAUSE = child.FIRST_PAUSE
    gateway.FIRST_WAIT = outages.RETRY_SECONDS = redis_backend.RETRY_SECONDS = 0.1
    outbox.RECOVERY_SECONDS = 1
    inbox.MAX_QUEUED = 8
    shares.FEWEST_CASES = 10


def die_with_the_nursery():
    select.select([sys.stdin], [], [])
    os._exit(1)


def live(connection):
    os.setsid()
    threading.Thread(target=die_with_the_nursery, daemon=True).start()
    _, (output, log, *pipe), *_ = socket.recv_fds(connection, 1, 3)
    arguments, environment = json.loads(connection.makefile().readline())
    os.dup2(output, 1)
    os.dup2(log, 2)
    os.environ.update(environment)
    sys.argv = ["redraft", *(str(pipe[0]) if each == birth.PIPE else each for each in arguments)]
    connection.sendall(f"{os.getpid()}\n".encode())
    try:
        app.run()
    except SystemExit as end:
        sys.stdout.flush()
        connection.sendall(f"{end.code or 0}\n".encode())


def main(address):
    for name in LOADED_ON_USE:
        importlib.import_module(name)
    scale_down()
    child_command = [sys.executable, "-S", birth.__file__, address, "worker", "--parent-pipe"]
    serving._child_command = lambda: child_command
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # A zombie would pass for a living holder.
    listener = socket.create_server(address, family=socket.AF_UNIX)
    print("ready", flush=True)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                with contextlib.ExitStack() as last:
                    last.callback(os._exit, 0)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    live(connection)


if __name__ == "__main__":
    main(sys.argv[1])
