"""The application behind uvicorn, in a thread of the test's own process."""

import asyncio
import socket
import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
import pytest
import uvicorn
from starlette.applications import Starlette

from rules.permissions import Role
from services.access.keys import create_program_key
from services.work.wakeups import Wakeups
from web.app import create_app
from web.graphql.wire import WEBSOCKETS


@dataclass
class Live:
    app: Starlette
    port: int
    key: str
    http: httpx2.Client
    loop: asyncio.AbstractEventLoop

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/graphql"

    def post(self, query, /, key=None, headers=None, **variables):
        headers = {"authorization": f"Bearer {key or self.key}"} | (headers or {})
        return self.http.post(
            self.url, json={"query": query, "variables": variables}, headers=headers
        )

    def code(self, query, /, **options):
        return self.post(query, **options).json()["errors"][0]["extensions"]["code"]


def new_key(api, role="admin"):
    with api.store.writing(api.caller) as tx:
        return create_program_key(tx, role, Role(role))[1]


@contextmanager
def serving(api):
    wakeups, started = Wakeups(), Future()
    api.store.wake = wakeups.notify
    app, key = create_app(api.store, wakeups), new_key(api)
    server = uvicorn.Server(
        uvicorn.Config(app, **WEBSOCKETS, log_config=None, timeout_graceful_shutdown=1)
    )
    listening = socket.create_server(("127.0.0.1", 0))
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    async def serve():
        started.set_result(asyncio.get_running_loop())
        async with wakeups.running(api.store):
            await server.serve([listening])

    thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    try:
        headers = {"authorization": f"Bearer {key}"}
        with httpx2.Client(headers=headers, trust_env=False, timeout=30) as http:
            yield Live(app, listening.getsockname()[1], key, http, started.result())
    finally:
        server.should_exit = True
        thread.join()


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def live(api):
    with serving(api) as running:
        yield running
