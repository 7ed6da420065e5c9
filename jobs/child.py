"""The worker child of an embedded server. A pipe joins them, and its closing ends the child."""

import asyncio
import contextlib
import logging
import os
import select
import socket
import subprocess
import threading
import time
from collections.abc import Sequence

from services.work.execution import GRACE_SECONDS
from services.work.tasks import in_background
from services.work.wakeups import Wakeups

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
LAST_SECONDS = GRACE_SECONDS + 8

log = logging.getLogger("redraft.jobs")


async def supervise(command: Sequence[str], wakeups: Wakeups, stop: asyncio.Event) -> None:
    """Keep one child running until `stop`. `command` gets the pipe's descriptor appended."""
    pause = FIRST_PAUSE
    while not stop.is_set():
        began = time.monotonic()
        try:
            outcome = f"ended with status {await _run(command, wakeups, stop)}"
        except OSError as error:
            outcome = f"could not start ({error})"
        if stop.is_set():
            return
        if time.monotonic() - began > LONGEST_PAUSE:
            pause = FIRST_PAUSE
        log.warning("The worker %s; another starts in %g s", outcome, pause)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), pause)
        pause = min(2 * pause, LONGEST_PAUSE)


async def _run(command: Sequence[str], wakeups: Wakeups, stop: asyncio.Event) -> int:
    near, far = socket.socketpair()

    async def converse() -> None:
        with near:
            async with in_background(wakeups.exchange(near)):
                await stop.wait()

    with near, far:
        child = await asyncio.create_subprocess_exec(
            *command,
            str(far.fileno()),
            pass_fds=[far.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # or Ctrl-C would reach both processes
        )
        far.close()
        async with in_background(converse()):
            return await child.wait()


async def follow_parent(descriptor: int, wakeups: Wakeups, stop: asyncio.Event) -> None:
    """In the child: share wake-ups, and stop when the parent says so or dies."""
    pipe = socket.socket(fileno=descriptor)
    pipe.set_inheritable(False)
    threading.Thread(target=_never_outlive, args=[pipe], daemon=True).start()
    await wakeups.exchange(pipe)
    stop.set()


def _never_outlive(pipe: socket.socket) -> None:
    """A thread, because it must work when the event loop is stuck."""
    watch = select.poll()
    watch.register(pipe, select.POLLHUP)
    watch.poll()
    time.sleep(LAST_SECONDS)
    os._exit(1)
