"""A worker: takes jobs until it is told to stop, then hands back what is unfinished."""

import asyncio
import logging

from jobs.broker import consuming
from jobs.dispatcher import dispatch
from jobs.pool import Pool
from jobs.sweeper import sweep
from llm.call import close_clients
from services.app import UPKEEP, executor_for
from services.work.store import Store
from services.work.tasks import in_background
from services.work.wakeups import Wakeups

log = logging.getLogger("redraft.jobs")


async def work(store: Store, wakeups: Wakeups, stop: asyncio.Event) -> None:
    pool = Pool(executor_for(store), store.settings.worker_jobs, stop)
    upkeep = UPKEEP if store.embedded else [*UPKEEP, pool.join_others]
    async with (
        consuming(store.settings, pool.start) as send,
        in_background(dispatch(store, wakeups, send, pool.start), sweep(store, upkeep)),
    ):
        log.info("The worker is ready")
        await stop.wait()
    await pool.emptied()
    await close_clients()
    log.info("The worker has stopped")
