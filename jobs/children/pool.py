"""Answers cases in long-lived child processes, while this one reserves, books and stores."""

import asyncio
import contextlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any, Self

from jobs.children.wire import HEADER_BYTES, frame
from services.evals.bench import Bench
from services.evals.cases import give_up, time_out
from services.evals.job import Answerer
from services.evals.tries import Task
from services.spending.gateway import Gateway
from services.spending.meter import Metering
from services.work.execution import Halt

_DIED = "The child process that worked on this case died."


class Pool(Answerer):
    """It has one child for each case that is running, so a run's concurrency bounds its size."""

    def __init__(self) -> None:
        self._idle: list[_Child] = []
        self._children: set[_Child] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(self._end(child) for child in list(self._children)))

    async def answer(self, bench: Bench, gateway: Gateway, task: Task) -> None:
        meter = gateway.meter
        assert meter.work, "a pool serves a job"
        async with meter.work.paid_call():
            child = self._idle.pop() if self._idle else await self._start()
            try:
                await child.load(bench, meter, meter.work.job.member_id, meter.work.job.key_id)
                healthy = await _answered_in_time(child, bench, meter, task)
            except BaseException:
                await self._end(child)
                raise
            if healthy:
                self._idle.append(child)
            else:
                await self._end(child)

    async def _start(self) -> "_Child":
        # A session of its own keeps Ctrl-C from it, so that its call in flight is not lost.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "jobs.children.child"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            start_new_session=True,
        )
        self._children.add(child := _Child(process))
        self.started += 1
        self.most_running = max(self.most_running, len(self._children))
        return child

    async def _end(self, child: "_Child") -> None:
        with contextlib.suppress(ProcessLookupError):
            child.process.kill()
        await child.process.communicate()
        self._children.discard(child)


async def _answered_in_time(child: "_Child", bench: Bench, meter: Metering, task: Task) -> bool:
    try:
        async with asyncio.timeout(bench.run.options.timeout):
            await child.do(meter, task, "answer", task)
    except TimeoutError:
        time_out(bench, meter, task)
        return False
    except asyncio.IncompleteReadError:
        give_up(bench, meter, task, _DIED, 0)
        return False
    return True


class _Child:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self._run_id: str | None = None
        self._held: list[int] = []

    async def load(self, bench: Bench, meter: Metering, member_id: str, key_id: str | None) -> None:
        """Apart from answering, so that starting up does not count against a case's time."""
        if self._run_id != bench.run.id:
            try:
                await self.do(meter, None, "load", meter.account, bench.run.id, member_id, key_id)
            except asyncio.IncompleteReadError:
                raise Halt("A child process could not start.") from None
            self._run_id = bench.run.id

    async def do(self, meter: Metering, task: Task | None, *order: object) -> None:
        """Serve the child as its meter until it is done. Calls that it leaves open are charged."""
        self._send(*order)
        reserving = []
        try:
            while (message := await self._receive())[0] != "done":
                if message[0] == "reserve":
                    reserving.append(asyncio.create_task(self._reserve(meter, *message[1:])))
                else:
                    self._book(meter, task, *message)
        finally:
            for each in reserving:
                each.cancel()
            while self._held:
                worst = self._held.pop()
                meter.settle(worst, "", worst, None)
        if error := message[1]:
            raise error

    async def _reserve(
        self, meter: Metering, ticket: int, worst: int, unpriced: str | None
    ) -> None:
        try:
            await meter.reserve(worst, unpriced)
        except Exception as error:
            self._send("granted", ticket, error if isinstance(error, Halt) else Halt(str(error)))
        else:
            self._held.append(worst)
            self._send("granted", ticket, None)

    def _book(self, meter: Metering, task: Task | None, what: str, *arguments: Any) -> None:
        if what == "keep":
            assert task, "loading has no results"
            meter.keep(task.take(*arguments))
        else:
            self._held.remove(arguments[0])
            (meter.settle if what == "settle" else meter.release)(*arguments)

    def _send(self, *message: object) -> None:
        assert self.process.stdin
        self.process.stdin.write(frame(message))

    async def _receive(self) -> Any:
        assert self.process.stdout
        size = int.from_bytes(await self.process.stdout.readexactly(HEADER_BYTES))
        return pickle.loads(await self.process.stdout.readexactly(size))
