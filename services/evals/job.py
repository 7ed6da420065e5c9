"""The jobs that answer an eval run's cases and grade them again, many at once."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import partial

from models.evals import EvalRun
from rules.scores import TryStatus
from services.evals import loading, regrading
from services.evals.bench import Bench, load_bench
from services.evals.cases import answer_case, grade_case, time_out
from services.evals.lifecycle import account_of
from services.evals.recording import Recorder
from services.evals.summary import complete
from services.evals.tries import Task
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from services.work.execution import Work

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
    """Hands out cases in order, reading a page at a time so that memory stays flat."""

    def __init__(self, work: Work, run: EvalRun) -> None:
        self._work, self._run = work, run
        self._ready: deque[Task] = deque()
        self._reading = asyncio.Lock()
        self._last = -1
        self._ended = False
        self.stopped = False

    async def take(self) -> Task | None:
        async with self._reading:
            if not self._ready and not self._ended:
                page = await self._work.read(loading.next_tasks, self._run, self._last)
                self._ready.extend(page)
                self._ended = len(page) < loading.PAGE
                self._last = page[-1].position if page else self._last
            return self._ready.popleft() if self._ready and not self.stopped else None


async def run_eval(work: Work) -> None:
    bench = await work.write(loading.begin, work.subject_id)
    if answering.get() is _HERE:
        await bench.warm()
    feed, answer = _Feed(work, bench.run), answering.get().answer

    async def answer_and_watch(bench: Bench, gateway: Gateway, task: Task) -> None:
        earlier = dict(task.tries)
        await answer(bench, gateway, task)
        new = (state for slot, state in task.tries.items() if state is not earlier.get(slot))
        feed.stopped |= any(state.status is not TryStatus.PASSED for state in new)

    await _go_through(
        work, bench, feed, answer_and_watch if bench.run.options.fail_fast else answer
    )
    await work.finish(complete, bench.run.id, STOPPED_EARLY if feed.stopped else None)


async def run_regrading(work: Work) -> None:
    bench = await work.read(partial(load_bench, answering=False), work.subject_id)
    await _go_through(work, bench, _Feed(work, bench.run), grade_case)
    await work.finish(regrading.end, bench.run.id)


async def _go_through(work: Work, bench: Bench, feed: _Feed, do_case: DoCase) -> None:
    run = bench.run
    async with Meter(work.store, account_of(run), Recorder(run), work) as meter:
        gateway = Gateway(meter, run.options.concurrency)

        async def do_cases() -> None:
            while task := await feed.take():
                await do_case(bench, gateway, task)

        await work.together(do_cases() for _ in range(min(run.options.concurrency, run.case_count)))
