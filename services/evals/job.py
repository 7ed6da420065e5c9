"""The jobs that answer an eval run's cases and grade them again, many at once."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextvars import ContextVar
from functools import partial

from models.evals import EvalRun
from rules.errors import Refusal
from rules.scores import TryStatus
from services.evals import loading, regrading, shares, sharing
from services.evals.bench import Bench, load_bench
from services.evals.cases import answer_case, grade_case, time_out
from services.evals.lifecycle import account_of
from services.evals.recording import Recorder
from services.evals.summary import complete
from services.evals.tries import Task
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from services.spending.pacing import Limit
from services.work import outbox
from services.work.execution import Work
from services.work.tasks import in_background

STOPPED_EARLY = "It stopped at the first case that did not pass."

DoCase = Callable[[Bench, Gateway, Task], Awaitable[None]]


class Answerer:
    """Answers cases in this process. A pool does it in child processes, and counts them."""

    started = most_running = 0

    async def answer(self, bench: Bench, gateway: Gateway, task: Task) -> None:
        try:
            async with asyncio.timeout(bench.run.options.timeout) as limit:
                await answer_case(bench, gateway, task)
        except TimeoutError:
            if not limit.expired():
                raise
            time_out(bench, gateway.meter, task)


_HERE = Answerer()
answering: ContextVar[Answerer] = ContextVar("answering", default=_HERE)
"""A command sets this to its pool."""


class _Feed:
    """Hands out cases in order, to as many at once as its limit allows."""

    def __init__(self, tasks: AsyncIterator[Task], limit: Limit) -> None:
        self._tasks, self._limit = tasks, limit
        self._reading = asyncio.Lock()
        self.stopped = False

    async def give(self, do_case: Callable[[Task], Awaitable[None]]) -> None:
        while True:
            async with self._limit:
                async with self._reading:
                    task = await anext(self._tasks, None)
                if task is None or self.stopped:
                    return
                await do_case(task)


async def run_eval(work: Work) -> None:
    try:
        bench = await work.write(loading.begin, work.subject_id)
    except Refusal:
        if not await work.read(sharing.is_newcomer, work.job):
            raise
        # Those who are on it hold what it began with, and can finish it.
        await work.finish(outbox.offer_places, work.job.kind, work.subject_id, 1)
        return
    if answering.get() is _HERE:
        await bench.warm()
    await (_answer_share if sharing.is_shared(work, bench.run) else _answer_all)(work, bench)


async def run_regrading(work: Work) -> None:
    bench = await work.read(partial(load_bench, answering=False), work.subject_id)
    await _go_through(work, bench, _whole(work, bench.run), grade_case)
    await work.finish(regrading.end, bench.run.id)


async def _answer_all(work: Work, bench: Bench) -> None:
    feed, answer = _whole(work, bench.run), answering.get().answer

    async def answer_and_watch(bench: Bench, gateway: Gateway, task: Task) -> None:
        earlier = dict(task.tries)
        await answer(bench, gateway, task)
        new = (state for slot, state in task.tries.items() if state is not earlier.get(slot))
        feed.stopped |= any(state.status is not TryStatus.PASSED for state in new)

    await _go_through(
        work, bench, feed, answer_and_watch if bench.run.options.fail_fast else answer
    )
    await work.finish(complete, bench.run.id, STOPPED_EARLY if feed.stopped else None)


async def _answer_share(work: Work, bench: Bench) -> None:
    run, cases = bench.run, Limit(1)
    inherited = await work.write(shares.enter, run, work.job)
    async with Meter(work.store, account_of(run), Recorder(run, shared=True), work) as meter:
        gateway = Gateway(meter, 0)
        sharer = sharing.Sharer(work, run, gateway.calls, cases)
        feed = _Feed(sharer.tasks(inherited), cases)
        async with in_background(sharer.keep_to_terms()):
            await _in_lanes(work, run, feed, partial(answering.get().answer, bench, gateway))
    await work.finish(sharing.leave, run.id)


def _whole(work: Work, run: EvalRun) -> _Feed:
    """Every case, read a page at a time so that memory stays flat."""

    async def tasks() -> AsyncIterator[Task]:
        after = -1
        while page := await work.read(loading.next_tasks, run, after):
            for task in page:
                yield task
            if len(page) < loading.PAGE:
                return
            after = page[-1].position

    return _Feed(tasks(), Limit(run.options.concurrency))


async def _go_through(work: Work, bench: Bench, feed: _Feed, do_case: DoCase) -> None:
    run = bench.run
    async with Meter(work.store, account_of(run), Recorder(run), work) as meter:
        gateway = Gateway(meter, run.options.concurrency)
        await _in_lanes(work, run, feed, partial(do_case, bench, gateway))


async def _in_lanes(
    work: Work, run: EvalRun, feed: _Feed, do_case: Callable[[Task], Awaitable[None]]
) -> None:
    lanes = range(min(run.options.concurrency, run.case_count))
    await work.together(feed.give(do_case) for _ in lanes)
