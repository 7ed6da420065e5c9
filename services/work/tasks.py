"""Tasks that live as long as a block."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Coroutine
from typing import Any

log = logging.getLogger("redraft")


@contextlib.asynccontextmanager
async def in_background(*steps: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run `steps` beside the block, and cancel them when it ends. A failure is logged."""
    tasks = [asyncio.create_task(step) for step in steps]
    for task in tasks:
        task.add_done_callback(_report)
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


def _report(task: asyncio.Task[object]) -> None:
    if not task.cancelled() and task.exception():
        log.error("A background task stopped", exc_info=task.exception())
