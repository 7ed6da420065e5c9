"""Runs a worker, by itself or as a server's child."""

import asyncio
import os
import sys

from cli.garbage import loaded
from cli.lasting import run_until_stopped
from cli.output import finish, out
from jobs.child import follow_parent
from jobs.worker import work
from services.work.settings import for_service
from services.work.store import Store
from services.work.tasks import in_background
from services.work.wakeups import Wakeups


def run_worker(parent_pipe: int | None, as_json: bool) -> None:
    async def main(store: Store, wakeups: Wakeups, stop: asyncio.Event) -> None:
        loaded()
        finish(as_json, {"process": os.getpid()}, lambda: out.say("Redraft is waiting for work."))
        sys.stdout.flush()
        if parent_pipe is None:
            await work(store, wakeups, stop)
            return
        async with in_background(follow_parent(parent_pipe, wakeups, stop)):
            await work(store, wakeups, stop)

    run_until_stopped(for_service(), main)
