"""One worker's side of a shared eval run: its spans of cases, and its part of the calls at once."""

import asyncio
import logging
from collections.abc import AsyncGenerator

from models.evals import EvalRun
from models.shares import Division, Share
from models.work import Job
from services.evals import lifecycle, loading, shares
from services.evals.summary import complete
from services.evals.tries import Task
from services.spending.pacing import Limit
from services.work import outbox
from services.work.execution import Work
from services.work.transaction import Tx

LOOK_SECONDS = 0.25

log = logging.getLogger("redraft.jobs")


def is_shared(work: Work, run: EvalRun) -> bool:
    """A command does its own jobs, and the embedded mode has one worker."""
    return not (work.store.embedded or work.store.holder) and shares.places_in(run) > 1


class Sharer:
    """Sets the limits on calls and cases at once. It starts with no call, and one case."""

    def __init__(self, work: Work, run: EvalRun, calls: Limit, cases: Limit) -> None:
        self._work, self._run, self._calls, self._cases = work, run, calls, cases
        self._stopping = False
        self._decided = asyncio.Event()
        """It may make a call, or never will."""

    async def tasks(self, inherited: list[range]) -> AsyncGenerator[Task]:
        await self._decided.wait()
        while self._calls.allowed and not self._stopping:
            span = inherited.pop(0) if inherited else await self._deal()
            if not span:
                return
            for task in await self._work.read(loading.tasks_in, self._run, span):
                if self._stopping:
                    return
                yield task

    async def keep_to_terms(self) -> None:
        """The last terms stay safe to keep, so a look that fails changes nothing."""
        while True:
            try:
                await self._look()
            except Exception as error:
                log.debug("Could not look at the shares of %s: %s", self._run.id, error)
            await asyncio.sleep(LOOK_SECONDS)

    async def _deal(self) -> range:
        return await self._work.write(shares.deal, self._work.job, loading.PAGE)

    async def _look(self) -> None:
        asked = self._run, self._work.job, int(max(self._calls.allowed, self._calls.running))
        terms = await self._work.read(shares.terms_for, *asked)
        if terms and terms.held != terms.stored:
            terms = await self._work.write(shares.agree, *asked)
        if terms is None:
            return
        self._calls.allow(terms.allowed)
        self._cases.allow(max(1, terms.allowed))
        self._stopping = terms.stopping
        if terms.allowed or terms.stopping or terms.all_dealt:
            self._decided.set()


def is_newcomer(tx: Tx, job: Job) -> bool:
    return job.part > 0 and tx.db.get(Share, job.id) is None


def leave(tx: Tx, eval_run_id: str) -> None:
    """For a job that has finished. The last one to leave ends the run."""
    if shares.shares_of(tx, eval_run_id):
        return
    division = tx.db.get_one(Division, eval_run_id)
    tx.db.delete(division)
    if division.ending:
        lifecycle.halt(tx, eval_run_id, division.ending, division.reason or "")
    else:
        outbox.withdraw(tx, lifecycle.JOB, eval_run_id)  # a worker may have been about to join
        complete(tx, eval_run_id, None)
