"""Feeds the broker from the outbox, and goes without it when messages do not arrive."""

import asyncio
import logging
import time
from collections.abc import Callable

from jobs.broker import Send
from services.work import outbox
from services.work.outbox import DueJob
from services.work.store import Store
from services.work.wakeups import Wakeups

PATIENCE_SECONDS = 0.9
PAUSE_SECONDS = 0.01
"""Between looks, so that a stream of events does not become a stream of queries."""

log = logging.getLogger("redraft.jobs")


async def dispatch(
    store: Store, wakeups: Wakeups, send: Send, start: Callable[[DueJob], None]
) -> None:
    """Send each job that is new or whose lease ran out. One that stays due is started here."""
    sent: dict[DueJob, float] = {}
    async for _ in wakeups.listen():
        due = await _due(store)
        sent = {job: sent[job] for job in due if job in sent}
        reachable = wakeups.connected
        for job in due:
            if job not in sent:
                sent[job] = time.monotonic()
                reachable = reachable and await _is_sent(send, job)
            if not reachable or time.monotonic() - sent[job] > PATIENCE_SECONDS:
                start(job)
        await asyncio.sleep(PAUSE_SECONDS)


async def _due(store: Store) -> list[DueJob]:
    try:
        return await store.read(None, outbox.due)
    except Exception as error:
        log.warning("Could not look for jobs: %s", error.__cause__ or error)
        return []


async def _is_sent(send: Send, job: DueJob) -> bool:
    try:
        await send(job)
    except Exception as error:
        log.warning("Could not send %s to the broker: %s", job.id, error)
        return False
    return True
