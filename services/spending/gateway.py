"""Every model call goes through here: reserve, call, retry, price, record."""

import asyncio
import contextlib
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from llm import local, tokens
from llm.call import call
from llm.helpers import Calls, Workload
from llm.messages import Failure, ProviderError, Reply, Request, Usage
from rules.money import Price
from services.spending.meter import Meter
from services.spending.pacing import Pace
from services.spending.profiles import Model
from services.work.execution import Halt

ATTEMPTS = {Failure.THROTTLED: 8, Failure.UNAVAILABLE: 4, Failure.UNKNOWN_OUTCOME: 2}
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0

OnText = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Paid:
    reply: Reply
    cost: int


class Gateway:
    """Raises `Halt` when no further call can work, and `ProviderError` when this one failed."""

    def __init__(self, meter: Meter, concurrency: int) -> None:
        self.meter = meter
        self._concurrency = concurrency
        self._paces: dict[str, Pace] = {}
        self._fatal: Halt | None = None

    async def call(
        self, model: Model, request: Request, *, repeatable: bool, on_text: OnText | None = None
    ) -> Paid:
        """Only a `repeatable` call is made again after its outcome was lost."""
        attempt = 0
        while True:
            try:
                return await self._attempt(model, request, on_text)
            except ProviderError as error:
                if error.failure is Failure.FATAL:
                    self._fatal = Halt(f"The model '{model.name}' is unusable. {error.message}")
                    raise self._fatal from None
                attempt += 1
                lost = error.failure is Failure.UNKNOWN_OUTCOME and not repeatable
                if lost or attempt >= ATTEMPTS.get(error.failure, 1):
                    raise
                await asyncio.sleep(_wait(attempt, error.retry_after))

    async def _attempt(self, model: Model, request: Request, on_text: OnText | None) -> Paid:
        worst = model.tariff.worst(
            tokens.of_request(request, tokens.at_most), request.settings.max_tokens
        )
        pace, work = self._pace_of(model), self.meter.work
        async with pace, work.paid_call() if work else contextlib.nullcontext():
            if self._fatal:
                raise self._fatal
            await self.meter.reserve(worst)
            began = time.monotonic()
            try:
                reply = await call(model.connection, request, on_text)
            except BaseException as error:
                failure = error.failure if isinstance(error, ProviderError) else None
                if failure in (None, Failure.UNKNOWN_OUTCOME):
                    self.meter.settle(worst, model.name, worst, None)
                else:
                    self.meter.release(worst)
                if failure is Failure.THROTTLED:
                    pace.throttled(began)
                raise
            pace.succeeded()
            cost = model.tariff.cost(reply.usage) if reply.usage else worst
            self.meter.settle(worst, model.name, cost, reply.usage)
            return Paid(reply, cost)

    def _pace_of(self, model: Model) -> Pace:
        if model.fingerprint not in self._paces:
            most = local.PARALLEL if model.connection.provider == "local" else self._concurrency
            self._paces[model.fingerprint] = Pace(min(most, self._concurrency))
        return self._paces[model.fingerprint]


def price_of(model: Model, workload: Workload) -> Price:
    def total(planned: tuple[Calls, ...], each: Callable[[int, int], int]) -> int:
        return sum(calls.count * each(calls.input_tokens, calls.output_tokens) for calls in planned)

    likely = total(workload.likely, lambda read, written: model.tariff.cost(Usage(read, written)))
    return Price(likely=likely, at_most=max(likely, total(workload.at_most, model.tariff.worst)))


def _wait(attempt: int, retry_after: float | None) -> float:
    """The jitter keeps calls that failed together from coming back together."""
    backoff = FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(0.5, 1)
    asked = None if retry_after is None else retry_after * random.uniform(1, 1.2)
    return min(LONGEST_WAIT, backoff if asked is None else asked)
