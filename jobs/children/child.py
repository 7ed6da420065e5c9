"""A child of the pool: it answers one case at a time, and ends when its parent does."""

import asyncio
import itertools
import os
import pickle
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from jobs.children.wire import HEADER_BYTES, frame
from llm.messages import Usage
from rules.errors import Refusal
from services.access.callers import identify
from services.evals.bench import Bench, load_bench
from services.evals.cases import answer_case
from services.evals.tries import Task
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.work.execution import Halt, Work
from services.work.settings import from_environment
from services.work.store import Store


class _Parent:
    """The parent's meter, as seen from here."""

    work: Work | None = None
    account: Account

    def __init__(self, pipe: BinaryIO) -> None:
        self.orders: asyncio.Queue[tuple[Any, ...]] = asyncio.Queue()
        self._pipe = pipe
        self._tickets = itertools.count()
        self._grants: dict[int, asyncio.Future[Halt | None]] = {}

    async def reserve(self, worst: int, unpriced: str | None = None) -> None:
        ticket = next(self._tickets)
        granted = self._grants[ticket] = asyncio.get_running_loop().create_future()
        self.send("reserve", ticket, worst, unpriced)
        if refused := await granted:
            raise refused

    def release(self, worst: int) -> None:
        self.send("release", worst)

    def settle(self, worst: int, model: str, cost: int, usage: Usage | None) -> None:
        self.send("settle", worst, model, cost, usage)

    def keep(self, result: object) -> None:
        self.send("keep", result)

    def send(self, *message: object) -> None:
        try:
            self._pipe.write(frame(message))
            self._pipe.flush()
        except BrokenPipeError:
            os._exit(0)

    def receive(self, message: tuple[Any, ...]) -> None:
        if message[0] != "granted":
            self.orders.put_nowait(message)
        elif not (granted := self._grants.pop(message[1])).done():
            granted.set_result(message[2])


class _Worker:
    bench: Bench
    gateway: Gateway

    def __init__(self, parent: _Parent) -> None:
        self._parent, self._store = parent, Store(from_environment(), hooks={})

    async def load(self, account: Account, run_id: str, member_id: str, key_id: str | None) -> None:
        with self._store.reading(account.organisation_id) as tx:
            tx.act_as(identify(tx, member_id, key_id))
            self.bench = load_bench(tx, run_id)
        self._parent.account = account
        self.gateway = Gateway(self._parent, self.bench.run.options.concurrency)
        await self.bench.warm()

    async def answer(self, task: Task) -> None:
        await answer_case(self.bench, self.gateway, task)


async def _serve(pipe: BinaryIO) -> None:
    parent, loop = _Parent(pipe), asyncio.get_running_loop()

    def deliver(message: tuple[Any, ...]) -> None:
        loop.call_soon_threadsafe(parent.receive, message)

    threading.Thread(target=_listen, args=[deliver], daemon=True).start()
    worker = _Worker(parent)
    while True:
        what, *arguments = await parent.orders.get()
        try:
            await (worker.load if what == "load" else worker.answer)(*arguments)
        except (Halt, Refusal) as error:
            parent.send("done", Halt(str(error)))
        else:
            parent.send("done", None)


def _listen(deliver: Callable[[tuple[Any, ...]], None]) -> None:
    """On a thread, so that the end of the parent is noticed also in the middle of a case."""
    try:
        with os.fdopen(os.dup(0), "rb") as pipe:
            while size := int.from_bytes(pipe.read(HEADER_BYTES)):
                deliver(pickle.loads(pipe.read(size)))
    finally:
        os._exit(0)


if __name__ == "__main__":
    # What a library prints must end up neither in the pipe nor in the command's JSON.
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    asyncio.run(_serve(to_parent))
