"""A server and its worker in one process, forked from one that has imported everything.

`redraft serve` would spend most of a browser test's time on imports.
"""

import asyncio
import contextlib
import multiprocessing
import os
import socket
from types import SimpleNamespace

import uvicorn

import web
from cli.garbage import loaded
from cli.lasting import run_until_stopped
from jobs.worker import work
from models.discovery import modules_of
from services.work.settings import for_service
from tests.servers import UNSET
from web.app import create_app
from web.graphql.wire import WEBSOCKETS

IMPORTED_ON_USE = ["llm.providers.library", "pydantic_ai.models.openai", "openai.resources.chat"]


@contextlib.contextmanager
def forked_site(environment):
    processes = multiprocessing.get_context("forkserver")
    parts = [each.__name__ for each in modules_of(web)]
    processes.set_forkserver_preload([__name__, *parts, *IMPORTED_ON_USE])
    # It listens already, so requests wait for the server.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        process = processes.Process(target=_serve, args=[environment, listener])
        process.start()
    try:
        yield SimpleNamespace(url=url)
    finally:
        process.kill()
        process.join()


def _serve(environment, listener):
    async def main(store, wakeups, stop):
        config = uvicorn.Config(
            create_app(store, wakeups), log_config=None, timeout_keep_alive=75, **WEBSOCKETS
        )
        await asyncio.gather(uvicorn.Server(config).serve([listener]), work(store, wakeups, stop))

    loaded()
    os.environ.update(UNSET | environment)
    run_until_stopped(for_service(), main)
