"""The job that answers an eval run's cases, many at once."""

import asyncio
from collections import deque

from models.spending import Purpose
from rules.pairs import TRIES, first_tries_differ
from rules.scores import TryStatus
from services.evals import loading
from services.evals.lifecycle import budget_of
from services.evals.recording import Recorder
from services.evals.summary import complete
from services.evals.tries import Bench, Task, make_try
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from services.work.execution import Work

PAGE = 250


class _Feed:
    """Hands out cases in order, reading a page at a time so that memory stays flat."""

    def __init__(self, work: Work, bench: Bench) -> None:
        self._work, self._run = work, bench.run
        self._ready: deque[Task] = deque()
        self._reading = asyncio.Lock()
        self._last = -1
        self._ended = False

    async def take(self) -> Task | None:
        async with self._reading:
            if not self._ready and not self._ended:
                page = await self._work.read(loading.next_tasks, self._run, self._last, PAGE)
                self._ready.extend(page)
                self._ended = len(page) < PAGE
                self._last = page[-1].position if page else self._last
            return self._ready.popleft() if self._ready else None


async def run_eval(work: Work) -> None:
    bench = await work.write(loading.begin, work.subject_id)
    run = bench.run
    account = Account(run.organisation_id, run.agent_id, Purpose.EVALS, run.id, budget_of(run))
    async with Meter(work.store, account, Recorder(run.id), work) as meter:
        gateway, feed = Gateway(meter, run.concurrency), _Feed(work, bench)

        async def answer_cases() -> None:
            while task := await feed.take():
                await _answer_case(work, bench, gateway, task)

        await work.together(answer_cases() for _ in range(min(run.concurrency, run.case_count)))
    await work.finish(complete, run.id)


async def _answer_case(work: Work, bench: Bench, gateway: Gateway, task: Task) -> None:
    """Sides answer side by side. Where their first tries differ, all are asked again."""

    async def on_every_side(numbers: range) -> list[TryStatus]:
        slots = [(side, number) for number in numbers for side in range(len(bench.sides))]
        return await work.together(make_try(bench, gateway, task, *slot) for slot in slots)

    baseline, *others = await on_every_side(range(1))
    if any(first_tries_differ(baseline, other) for other in others):
        await on_every_side(range(1, TRIES))
