"""The jobs that one worker has in hand, all on one event loop."""

import asyncio
import logging
import time

from services.work import outbox
from services.work.execution import Executor
from services.work.outbox import DueJob
from services.work.store import Store, is_outage

log = logging.getLogger("redraft.jobs")


class Pool:
    def __init__(self, executor: Executor, size: int, stop: asyncio.Event) -> None:
        self._executor, self._size, self._stop = executor, size, stop
        self._running: dict[str, asyncio.Task[None]] = {}

    def start(self, job: DueJob) -> None:
        """A job that is not taken here stays due in the outbox, for a later look."""
        if self.has_room() and job.id not in self._running:
            self._running[job.id] = asyncio.create_task(self._carry_out(job))

    def has_room(self, jobs: int = 1) -> bool:
        return len(self._running) + jobs <= self._size and not self._stop.is_set()

    async def join_others(self, store: Store) -> None:
        """Take a place in work that others share. Room stays for taking over one of theirs."""
        for organisation_id, *work in await store.read(None, outbox.with_a_place):
            if self.has_room(2) and (job := await store.write(organisation_id, outbox.join, *work)):
                self.start(job)

    async def emptied(self) -> None:
        await asyncio.gather(*self._running.values())

    async def _carry_out(self, job: DueJob) -> None:
        began = time.monotonic()
        try:
            if done := await self._executor.execute(job, self._stop):
                seconds = round(time.monotonic() - began, 3)
                facts = {"kind": done.kind, "subject": done.subject_id, "seconds": seconds}
                log.info("Worked on a job", extra={"facts": facts})
        except Exception as error:
            if is_outage(error):
                log.warning("%s waits for the database: %s", job.id, error.__cause__ or error)
            else:
                log.exception("%s broke off, and goes on when its lease ends", job.id)
        finally:
            del self._running[job.id]
