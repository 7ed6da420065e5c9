"""Carries out one job under its lease, in a worker or in a command alike."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from models.columns import new_id
from models.work import Job
from rules.errors import Refusal
from rules.permissions import Caller
from rules.progress import WorkStatus
from services.work import outbox
from services.work.outages import patiently
from services.work.store import Store, is_outage
from services.work.transaction import Tx

P = ParamSpec("P")
T = TypeVar("T")

HEARTBEAT_SECONDS = 2
GRACE_SECONDS = 20
STORING_SECONDS = 5
MAX_CLAIMS = 10

log = logging.getLogger("redraft.jobs")

Identify = Callable[[Tx, str, str | None], Caller]
"""The current rights of a member, acting through a key or none."""


class LeaseLost(Exception):
    """The job was cancelled, or another process took it over."""


class Halt(Exception):
    """The work cannot go on for now, and a person can resume it. The message says why."""


class Work:
    """A job in progress. Its transactions have the current rights of whoever started it.

    They wait out an outage, so a use case may be run again and must leave its arguments alone.
    """

    def __init__(self, store: Store, job: Job, identify: Identify) -> None:
        self.store = store
        self.job = job
        self.subject_id = job.subject_id
        self._identify = identify
        self._in_flight = 0
        self._draining = False
        self._idle = asyncio.Event()
        self._has_paid = False
        self._held_back = asyncio.Event()
        self._writing = asyncio.Lock()

    async def read(
        self, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        def run(tx: Tx) -> T:
            return use_case(self._as_starter(tx), *args, **kw)

        return await patiently(lambda: self.store.read(self.job.organisation_id, run))

    async def write(
        self, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        mark = new_id("write")
        results: list[T] = []

        def run(tx: Tx) -> T:
            if not (results and outbox.last_write(tx, self.job) == mark):
                _require_lease(outbox.renew(tx, self.job, mark))
                results.append(use_case(self._as_starter(tx), *args, **kw))
            return results[-1]

        async with self._writing:
            return await patiently(lambda: self.store.write(self.job.organisation_id, run))

    async def finish(
        self, use_case: Callable[Concatenate[Tx, P], T], /, *args: P.args, **kw: P.kwargs
    ) -> T:
        """The last write: it removes the job too, so that it happens exactly once."""

        def run(tx: Tx) -> T:
            _require_lease(outbox.finish(tx, self.job))
            return use_case(self._as_starter(tx), *args, **kw)

        return await patiently(lambda: self.store.write(self.job.organisation_id, run))

    @contextlib.asynccontextmanager
    async def paid_call(self) -> AsyncIterator[None]:
        """A shutdown waits for these to end, and lets no new one begin."""
        if self._draining:
            self._held_back.set()
            await asyncio.Future()
        self._has_paid = True
        self._in_flight += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._in_flight -= 1
            if not self._in_flight:
                self._idle.set()

    async def together(self, steps: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
        """Run steps at once. If one fails, the calls in flight end before the rest is cancelled."""
        pending = list(steps)
        if len(pending) == 1:
            return [await pending[0]]
        tasks = [asyncio.create_task(step) for step in pending]
        try:
            return await asyncio.gather(*tasks)
        except Exception:
            await self.drain()
            raise
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def drain(self) -> None:
        self._draining = True
        if self._in_flight:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), GRACE_SECONDS)

    async def wind_down(self) -> None:
        """Drain, and let it store what it paid for: until it wants to make another call."""
        await self.drain()
        if self._has_paid and not self._in_flight:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._held_back.wait(), STORING_SECONDS)

    def _as_starter(self, tx: Tx) -> Tx:
        tx.act_as(self._identify(tx, self.job.member_id, self.job.key_id))
        return tx


def _require_lease(held: bool) -> None:
    if not held:
        raise LeaseLost


@dataclass(frozen=True, slots=True)
class JobKind:
    run: Callable[[Work], Awaitable[None]]
    """Does the work and ends with `Work.finish`."""
    halt: Callable[[Tx, str, WorkStatus, str], None]
    """Marks the subject as paused or failed, with the reason."""


@dataclass(frozen=True, slots=True)
class Executor:
    store: Store
    kinds: Mapping[str, JobKind]
    identify: Identify

    async def execute(self, due: outbox.DueJob, stop: asyncio.Event) -> Job | None:
        """Do a job, or answer None if another has it. `stop` ends it early, keeping results."""
        job = await self.store.write(due.organisation_id, outbox.claim, due.id)
        if job is None:
            return None
        try:
            if job.claims > MAX_CLAIMS:
                raise Halt(f"The process that worked on this died {MAX_CLAIMS} times.")
            await self._supervise(Work(self.store, job, self.identify), stop)
        except Exception as error:
            await self._end_with(job, _first(error))
        return job

    async def _supervise(self, work: Work, stop: asyncio.Event) -> None:
        running = asyncio.ensure_future(self.kinds[work.job.kind].run(work))
        beating = asyncio.create_task(self._keep_lease(work))
        stopping = asyncio.create_task(_drained(work, stop))
        tasks = (running, beating, stopping)
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if not running.cancelled():
            running.result()
        elif not beating.cancelled():
            raise beating.result()
        elif self.store.holder:
            raise Halt("It was interrupted.")
        else:
            await self.store.write(work.job.organisation_id, outbox.hand_back, work.job)

    async def _keep_lease(self, work: Work) -> Exception:
        """Returns why the job cannot go on: its lease is lost, or its starter's access ended."""
        job = work.job
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            try:
                left = await work.read(outbox.lease_left, job)
                if left is None:
                    return LeaseLost()
                if left < outbox.LEASE * 2 / 3:
                    await self.store.write(job.organisation_id, outbox.renew, job)
            except Refusal as refusal:
                await work.drain()
                return refusal
            except Exception as error:
                log.warning("Could not renew the lease of %s: %s", job.id, error.__cause__ or error)

    async def _end_with(self, job: Job, error: BaseException) -> None:
        if isinstance(error, LeaseLost):
            return
        if is_outage(error):
            raise error
        status = WorkStatus.PAUSED if isinstance(error, Halt) else WorkStatus.FAILED
        reason = str(error)
        if not isinstance(error, Halt | Refusal):
            incident = new_id("err")
            log.error("%s in %s %s", incident, job.kind, job.subject_id, exc_info=error)
            reason = f"An unexpected error occurred. The log has it as {incident}."

        def halt(tx: Tx) -> None:
            if outbox.finish(tx, job):
                self.kinds[job.kind].halt(tx, job.subject_id, status, reason)

        await patiently(lambda: self.store.write(job.organisation_id, halt))


async def _drained(work: Work, stop: asyncio.Event) -> None:
    """A person who interrupts a command wants a pause, and a worker wants to lose nothing."""
    await stop.wait()
    await (work.drain() if work.store.holder else work.wind_down())


def _first(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
