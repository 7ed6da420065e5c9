"""Does the jobs that a command created, showing progress. Ctrl-C pauses them."""

import asyncio
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass

import uvloop
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
)

from cli import session
from cli.output import err
from jobs.children.pool import Pool
from rules.money import dollars
from services.app import work_off_own_jobs
from services.evals.job import answering
from services.work.transaction import Tx

SECONDS_BETWEEN_LOOKS = 0.25
SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    done: int
    total: int
    cost: int


def work_off(
    look: Callable[[Tx], Step], in_children: bool = False, only: str | None = None
) -> bool:
    """`look` tells how far the work is. With `in_children`, a pool answers eval cases.

    `only` names a kind of job, and leaves those that follow from it undone.
    Answers whether a signal asked for a pause, which the work may have outrun.
    """
    sys.setswitchinterval(0.0005)  # or a busy event loop starves the thread that stores results
    handlers = {number: signal.getsignal(number) for number in SIGNALS}
    try:
        return uvloop.run(_with_pool(look) if in_children else _work_off(look, only))
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


async def _with_pool(look: Callable[[Tx], Step]) -> bool:
    async with Pool() as pool:
        answering.set(pool)
        return await _work_off(look)


async def _work_off(look: Callable[[Tx], Step], only: str | None = None) -> bool:
    stop = asyncio.Event()
    working = asyncio.create_task(work_off_own_jobs(session.store(), stop, only))
    _stop_on_signals(stop)
    columns = (TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn())
    bars = Progress(
        *columns,
        TimeElapsedColumn(),
        TextColumn("{task.fields[cost]}"),
        console=err,
        auto_refresh=False,
        disable=not err.is_terminal,
    )
    with bars:
        shown: dict[str, TaskID] = {}
        while True:
            ended = working.done()
            _show(bars, shown, await session.store().read(session.owner(), look))
            if ended:
                break
            await asyncio.wait([working], timeout=SECONDS_BETWEEN_LOOKS)
    working.result()
    return stop.is_set()


def _show(bars: Progress, shown: dict[str, TaskID], step: Step) -> None:
    if step.title not in shown:
        for earlier in bars.tasks:
            bars.update(earlier.id, completed=earlier.total)
        shown[step.title] = bars.add_task(step.title, cost="")
        if not err.is_terminal:
            err.say(f"{step.title} ({dollars(step.cost)} so far)")
    bars.update(
        shown[step.title],
        completed=step.done,
        total=step.total or None,
        cost=dollars(step.cost),
        refresh=True,
    )


def _stop_on_signals(stop: asyncio.Event) -> None:
    loop = asyncio.get_running_loop()

    def pause(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(
            err.say, "Pausing when the calls in flight end. Press again to quit."
        )
        loop.call_soon_threadsafe(stop.set)

    for number in SIGNALS:
        signal.signal(number, pause)
