"""What a server and a worker share: settings, the log, the store, wake-ups and signals."""

import asyncio
import contextlib
import logging
import signal
import sys
from collections.abc import Awaitable, Callable

import uvloop

from cli.logs import start_logging
from services.app import open_store
from services.work.settings import Settings
from services.work.store import Store
from services.work.wakeups import Wakeups

SIGNALS = (signal.SIGINT, signal.SIGTERM)

Main = Callable[[Store, Wakeups, asyncio.Event], Awaitable[None]]

log = logging.getLogger("redraft")


def run_until_stopped(settings: Settings, main: Main) -> None:
    """The first signal sets the event that `main` is given. A second one ends the process."""
    start_logging(settings)
    sys.setswitchinterval(0.0005)  # or a busy event loop starves the database's threads
    wakeups = Wakeups()

    async def run(store: Store) -> None:
        async with wakeups.running(store):
            await main(store, wakeups, _set_by_signals())

    with contextlib.closing(open_store(settings, wakeups.notify)) as store:
        uvloop.run(run(store))


def _set_by_signals() -> asyncio.Event:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def stop_gently() -> None:
        for number in SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        log.info("Stopping when the calls in flight end")
        stop.set()

    for number in SIGNALS:
        loop.add_signal_handler(number, stop_gently)
    return stop
