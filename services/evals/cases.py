"""One case: all the tries that it needs, on every side."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from models.evals import EvalKind
from rules.pairs import TRIES, first_tries_differ
from rules.scores import TryStatus
from services.evals.bench import Bench
from services.evals.tries import Task, TryResult, TryState, make_try
from services.spending.gateway import Gateway
from services.spending.meter import Metering

Slot = tuple[int, int]
"""A side and the number of a try."""


def first_slots(kind: EvalKind, sides: int) -> list[Slot]:
    numbers = range(2 if kind is EvalKind.STABILITY else 1)
    return [(side, number) for number in numbers for side in range(sides)]


def confirming_slots(task: Task, sides: int) -> list[Slot]:
    """Further tries for the baseline and each side whose first try differs from it."""
    firsts = [task.tries.get((side, 0)) for side in range(sides)]
    baseline, *others = (first.status if first else TryStatus.INCOMPLETE for first in firsts)
    differing = [n for n, other in enumerate(others, 1) if first_tries_differ(baseline, other)]
    return [(side, n) for n in range(1, TRIES) for side in (0, *differing) if differing]


async def answer_case(bench: Bench, gateway: Gateway, task: Task) -> None:
    sides = len(bench.sides)
    await _make_tries(bench, gateway, task, first_slots(bench.run.kind, sides))
    if sides > 1:
        await _make_tries(bench, gateway, task, confirming_slots(task, sides))


async def grade_case(bench: Bench, gateway: Gateway, task: Task) -> None:
    await _make_tries(bench, gateway, task, task.tries)


def give_up(bench: Bench, meter: Metering, task: Task, why: str, duration_ms: int) -> None:
    """End the tries that were cut short. An answer that was stored can still be graded."""
    sides = len(bench.sides)
    for slot in first_slots(bench.run.kind, sides) + confirming_slots(task, sides):
        state = task.tries.get(slot) or TryState(task.position, *slot)
        if slot not in task.tries or state.ungraded:
            ended = replace(
                state,
                status=TryStatus.INCOMPLETE,
                error=why,
                duration_ms=duration_ms,
                ungraded=None,
            )
            meter.keep(task.take(TryResult(ended)))


def time_out(bench: Bench, meter: Metering, task: Task) -> None:
    seconds = bench.run.options.timeout or 0
    why = f"The case did not end within {seconds:g} seconds."
    give_up(bench, meter, task, why, round(seconds * 1000))


async def _make_tries(bench: Bench, gateway: Gateway, task: Task, slots: Iterable[Slot]) -> None:
    """Side by side. If one halts the run, the others still store what they paid for."""
    tries = [make_try(bench, gateway, task, *slot) for slot in slots]
    if len(tries) == 1:
        await tries[0]
        return
    for ending in await asyncio.gather(*tries, return_exceptions=True):
        if ending:
            raise ending
