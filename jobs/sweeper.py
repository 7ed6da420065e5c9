"""Upkeep that every worker does every few seconds."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from services.work import outbox
from services.work.store import Store, is_outage

SWEEP_SECONDS = 3

Upkeep = Callable[[Store], Awaitable[None]]

log = logging.getLogger("redraft.jobs")


async def sweep(store: Store, upkeep: Sequence[Upkeep]) -> None:
    """Each task keeps its own time, so that one that is slow or fails holds up no other."""
    await asyncio.gather(*(_repeat(store, task) for task in (_free_orphans, *upkeep)))


async def _repeat(store: Store, task: Upkeep) -> None:
    while True:
        try:
            await task(store)
        except Exception as error:
            # The dispatcher reports an outage, and once is enough.
            level = logging.DEBUG if is_outage(error) else logging.ERROR
            log.log(level, "Upkeep failed", exc_info=True)
        await asyncio.sleep(SWEEP_SECONDS)


async def _free_orphans(store: Store) -> None:
    for job in await store.read(None, outbox.orphans):
        await store.write(job.organisation_id, outbox.expire, job)
