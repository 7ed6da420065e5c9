"""Dramatiq: a message names a job, and whichever worker receives it takes the job's lease.

The actor only hands the job to the event loop, so a long job holds no thread. There are no
retries: the outbox knows what is left, and a retry from here could repeat a paid call.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

import dramatiq

from services.work.outbox import DueJob
from services.work.settings import Settings

REDIS_LOOK_MS = 50
MEMORY_WAIT_MS = 250
STOP_WAIT_MS = 1000

Send = Callable[[DueJob], Awaitable[None]]


@contextlib.asynccontextmanager
async def consuming(settings: Settings, start: Callable[[DueJob], None]) -> AsyncIterator[Send]:
    """Have `start` called on this loop for each message. Gives the way to send one."""
    loop = asyncio.get_running_loop()
    broker, wait = _broker_for(settings)

    @dramatiq.actor(broker=broker, queue_name="jobs")
    def work_on(job_id: str, organisation_id: str) -> None:
        loop.call_soon_threadsafe(start, DueJob(job_id, organisation_id))

    async def send(job: DueJob) -> None:
        await asyncio.to_thread(work_on.send, job.id, job.organisation_id)

    worker = dramatiq.Worker(broker, worker_threads=1, worker_timeout=wait)
    worker.start()
    try:
        yield send
    finally:
        # Stopping puts unread messages back, which may fail: the outbox still has their jobs.
        with contextlib.suppress(Exception):
            await asyncio.to_thread(worker.stop, STOP_WAIT_MS)


def _broker_for(settings: Settings) -> tuple[dramatiq.Broker, int]:
    if settings.redis_url is None:
        from dramatiq.brokers.stub import StubBroker

        return StubBroker(middleware=[]), MEMORY_WAIT_MS
    from dramatiq.brokers.redis import RedisBroker
    from redis import Redis

    from services.work.redis_backend import TIMEOUTS, namespace_of

    client = Redis.from_url(settings.redis_url.get_secret_value(), **TIMEOUTS)
    broker = RedisBroker(client=client, namespace=namespace_of(settings), middleware=[])  # type: ignore[no-untyped-call]
    return broker, REDIS_LOOK_MS
