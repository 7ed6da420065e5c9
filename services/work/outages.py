"""Waiting for a database that is restarting, locked or full."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from models.engine import is_outage

T = TypeVar("T")

PATIENCE_SECONDS = 120.0
RETRY_SECONDS = 0.5

log = logging.getLogger("redraft.jobs")


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again during an outage. A write must recognise a commit whose answer was lost."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    has_failed = False
    while True:
        try:
            return await attempt()
        except Exception as error:
            if not is_outage(error) or time.monotonic() > deadline:
                raise
            if not has_failed:
                log.warning("Waiting for the database: %s", error.__cause__ or error)
            has_failed = True
        await asyncio.sleep(RETRY_SECONDS)
