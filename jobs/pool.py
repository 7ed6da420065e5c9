"""The jobs that one worker has in hand, all on one event loop."""

import asyncio
import logging
import time

from services.work.execution import Executor
from services.work.outbox import DueJob

log = logging.getLogger("redraft.jobs")


class Pool:
    def __init__(self, executor: Executor, size: int, stop: asyncio.Event) -> None:
        self._executor, self._size, self._stop = executor, size, stop
        self._running: dict[str, asyncio.Task[None]] = {}

    def start(self, job: DueJob) -> None:
        """A job that is not taken here stays due in the outbox, for a later look."""
        full = len(self._running) >= self._size
        if not (full or self._stop.is_set() or job.id in self._running):
            self._running[job.id] = asyncio.create_task(self._carry_out(job))

    async def emptied(self) -> None:
        await asyncio.gather(*self._running.values())

    async def _carry_out(self, job: DueJob) -> None:
        began = time.monotonic()
        try:
            if done := await self._executor.execute(job, self._stop):
                seconds = round(time.monotonic() - began, 3)
                facts = {"kind": done.kind, "subject": done.subject_id, "seconds": seconds}
                log.info("Worked on a job", extra={"facts": facts})
        except Exception:
            log.exception("%s broke off, and goes on when its lease ends", job.id)
        finally:
            del self._running[job.id]
