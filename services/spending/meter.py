"""Reserves, books and stores for many calls at once, in a few transactions a second."""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Protocol, Self

from llm.messages import Usage
from models.columns import new_id
from services.spending import ledger
from services.spending.batches import Batch, Grant, is_stored, reserve
from services.spending.caps import Account
from services.work import outbox
from services.work.execution import Halt, LeaseLost, Work
from services.work.outages import patiently
from services.work.store import Store
from services.work.transaction import Tx

LONGEST_PAUSE = 0.04
"""Seconds between batches under load, and so about the most that a crash can lose."""
CROWDED_PAUSE = 0.1
FRESH = 0.5
"""Seconds after a batch in which a call may start without one, since the lease was just renewed."""
KEEP_ALIVE = 5.0

Save = Callable[[Tx, list[Any]], None]


class OutOfBudget(Halt):
    pass


class Metering(Protocol):
    """What calls need of a meter, which may be in another process."""

    work: Work | None
    account: Account

    async def reserve(self, worst: int, unpriced: str | None = None) -> None: ...
    def release(self, worst: int) -> None: ...
    def settle(self, worst: int, model: str, cost: int, usage: Usage | None) -> None: ...
    def keep(self, result: object) -> None: ...


class Meter:
    """A result handed to `keep` commits with, or after, the cost of the call that gave it.

    Under a job whose lease was lost, only costs are stored.
    """

    def __init__(self, store: Store, account: Account, save: Save, work: Work | None) -> None:
        self.work = work
        self._store, self.account, self._save = store, account, save
        self._id = new_id("res")
        self._batches = self._in_flight = self._held = 0
        self._vacant = self._unspent = 0
        """The calls that ended since the last batch, and what they held and did not cost."""
        self._fresh_until = 0.0
        self._lines: dict[tuple[str, bool], ledger.Line] = {}
        self._results: list[Any] = []
        self._waiting: list[tuple[int, asyncio.Future[None]]] = []
        self._stirred = asyncio.Event()
        self._closing = False
        self._unpriced: str | None = None
        self._failure: Exception | None = None

    async def __aenter__(self) -> Self:
        if self.work:
            await self.work.write(ledger.write_off_abandoned, self.account.work_id)
        self._loop = asyncio.create_task(self._keep_flushing())
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._closing = True
        self._stirred.set()
        await asyncio.shield(self._loop)
        if self._failure and not error:
            raise self._failure

    async def reserve(self, worst: int, unpriced: str | None = None) -> None:
        """Wait until every cap holds this much for one call, which `settle` must follow.

        For a model without a price, `unpriced` is the reason with which any cap refuses.
        """
        self._unpriced = unpriced or self._unpriced
        if self._failure:
            raise self._failure
        if not self._unpriced and self._take_vacancy(worst):
            return
        granted = asyncio.get_running_loop().create_future()
        self._waiting.append((worst, granted))
        self._stirred.set()
        try:
            await granted
        except asyncio.CancelledError:
            if granted.done() and not granted.cancelled() and not granted.exception():
                self.release(worst)
            raise

    def release(self, worst: int) -> None:
        """End a call that was not billed."""
        self._in_flight -= 1
        self._held -= worst
        self._vacant += 1
        self._unspent += worst
        self._stirred.set()

    def settle(self, worst: int, model: str, cost: int, usage: Usage | None) -> None:
        """End a billed call. Without usage it is marked as of unknown outcome."""
        self.release(worst)
        self._unspent -= cost
        key = (model, usage is None)
        line = self._lines.get(key) or self._lines.setdefault(key, ledger.Line(*key))
        line.calls += 1
        line.amount += cost
        if usage:
            line.input_tokens += usage.input_tokens
            line.cached_tokens += usage.cache_read_tokens
            line.output_tokens += usage.output_tokens

    def keep(self, result: object) -> None:
        self._results.append(result)
        self._stirred.set()

    def _take_vacancy(self, worst: int) -> bool:
        """Start a busy meter's call at once, on what the caps still hold for calls that ended."""
        busy = self._in_flight > 1 and time.monotonic() < self._fresh_until
        if not (busy and self._vacant and worst <= self._unspent):
            return False
        self._vacant -= 1
        self._unspent -= worst
        self._hold(worst)
        return True

    def _hold(self, worst: int) -> None:
        self._in_flight += 1
        self._held += worst

    async def _keep_flushing(self) -> None:
        try:
            while not self._closing:
                await self._until_stirred()
                began = time.monotonic()
                await self._flush(last=False)
                if self._in_flight > 1:
                    await asyncio.sleep(min(LONGEST_PAUSE, 2 * (time.monotonic() - began)))
            if self._results and not self._lines:
                # Only its costs could show that a last batch was stored.
                await self._flush(last=False)
            await self._flush(last=True)
        except Exception as error:
            self._fail(error)

    async def _until_stirred(self) -> None:
        timer = asyncio.get_running_loop().call_later(
            CROWDED_PAUSE if self._waiting else KEEP_ALIVE, self._stirred.set
        )
        await self._stirred.wait()
        timer.cancel()
        self._stirred.clear()

    async def _flush(self, last: bool) -> None:
        self._batches += 1
        waiting = self._waiting = [each for each in self._waiting if not each[1].done()]
        wanted = [worst for worst, _ in waiting]
        lines, results = list(self._lines.values()), self._results
        self._lines, self._results = {}, []
        self._vacant = self._unspent = 0
        batch = Batch(
            self._batches, lines, self._in_flight, self._held, wanted, last, self._unpriced
        )
        began = time.monotonic()
        grant = await patiently(
            lambda: self._store.write(self.account.organisation_id, self._write, batch, results)
        )
        self._fresh_until = began + FRESH
        if grant is None:
            self._fail(LeaseLost())
        elif grant.exhausted:
            self._refuse_waiting(OutOfBudget(grant.exhausted))
        else:
            for worst, granted in waiting[: grant.calls]:
                if not granted.done():
                    self._hold(worst)
                    granted.set_result(None)
            del waiting[: grant.calls]

    def _write(self, tx: Tx, batch: Batch, results: list[Any]) -> Grant | None:
        leased = self.work is None or outbox.renew(tx, self.work.job)
        if not is_stored(tx, self._id, batch):
            ledger.book(tx, self.account, batch.lines)
            if leased and results:
                self._save(tx, results)
        if not leased:
            batch.wanted = []
        grant = reserve(
            tx, self.account, self._id, batch, self.work.job.lease if self.work else None
        )
        return grant if leased else None

    def _fail(self, error: Exception) -> None:
        self._failure = error
        self._refuse_waiting(error)

    def _refuse_waiting(self, error: Exception) -> None:
        for _, granted in self._waiting:
            if not granted.done():
                granted.set_exception(error)
        self._waiting = []
