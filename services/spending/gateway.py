"""Every model call goes through here: reserve, call, retry, price, record."""

import asyncio
import contextlib
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TypeVar

from llm import tokens
from llm.call import call
from llm.helpers import Calls, Workload
from llm.messages import Failure, ProviderError, Reply, Request, Usage
from rules.errors import ErrorCode, Refusal
from rules.money import Price
from services.spending.meter import Metering, OutOfBudget
from services.spending.pacing import Limit, Patience, pace_of
from services.spending.profiles import Model
from services.work.execution import Halt

FIRST_WAIT = 0.5
MOST_DOUBLINGS = 5
LONGEST_WAIT = 60.0

OnText = Callable[[str], None]


class Billed(Protocol):
    @property
    def usage(self) -> Usage | None: ...


R = TypeVar("R", bound=Billed)


@dataclass(frozen=True, slots=True)
class Paid:
    reply: Reply
    cost: int


class Unpriced(Refusal):
    def __init__(self, model: Model) -> None:
        super().__init__(
            ErrorCode.INVALID,
            f"The price of the model '{model.name}' ({model.connection.model}) is not known, so no "
            "budget can be kept. Give it an input_price and an output_price in USD per million "
            "tokens: 0 if it is free.",
        )


class Gateway:
    """Raises `Halt` when no further call can work, and `ProviderError` when this one failed."""

    def __init__(self, meter: Metering, concurrency: int) -> None:
        self.meter = meter
        self.calls = Limit(concurrency)
        self._patience: dict[str, Patience] = defaultdict(Patience)
        self._fatal: str | None = None

    async def call(
        self, model: Model, request: Request, *, repeatable: bool, on_text: OnText | None = None
    ) -> Paid:
        """Only a `repeatable` call is made again after its outcome was lost."""
        read = tokens.of_request(request, tokens.at_most)
        worst = model.tariff.worst(read, request.settings.max_tokens)
        send = partial(call, model.connection, request, on_text)
        return Paid(*await self.pay(model, worst, send, repeatable=repeatable))

    async def pay(
        self, model: Model, worst: int, send: Callable[[], Awaitable[R]], *, repeatable: bool
    ) -> tuple[R, int]:
        """`call` for any exchange with a model: its result and what it cost."""
        patience = self._patience[model.fingerprint]
        attempts, successes = 0, patience.successes
        lost: ProviderError | None = None
        while True:
            try:
                return await self._attempt(model, worst, send)
            except OutOfBudget as exhausted:
                # The lost attempt took this call's own share, which says nothing of the others'.
                raise lost or exhausted from None
            except ProviderError as error:
                self._stop_if_fatal(model, error)
                attempts += 1
                lost = error if error.failure is Failure.UNKNOWN_OUTCOME else lost
                if (lost and not repeatable) or not patience.allows_another(
                    error, attempts, successes
                ):
                    raise
                await asyncio.sleep(_wait(attempts, error.retry_after))

    async def _attempt(
        self, model: Model, worst: int, send: Callable[[], Awaitable[R]]
    ) -> tuple[R, int]:
        pace, work = pace_of(model.connection), self.meter.work
        async with self.calls, pace, work.paid_call() if work else contextlib.nullcontext():
            await self._reserve(model, worst)
            began = time.monotonic()
            try:
                reply = await send()
            except BaseException as error:
                self._settle_failure(model, worst, error)
                if isinstance(error, ProviderError) and error.failure is Failure.THROTTLED:
                    pace.throttled(began)
                raise
            pace.succeeded()
            self._patience[model.fingerprint].succeeded()
            return reply, self._settle(model, worst, reply.usage)

    async def _reserve(self, model: Model, worst: int) -> None:
        if not self._fatal:
            self._patience[model.fingerprint].require_hope()
            await self.meter.reserve(worst, None if model.priced else Unpriced(model).message)
            if not self._fatal:
                return
            self.meter.release(worst)
        raise Halt(self._fatal)

    def _settle(self, model: Model, worst: int, usage: Usage | None) -> int:
        cost = model.tariff.cost(usage) if usage else worst
        self.meter.settle(worst, model.name, cost, usage)
        return cost

    def _settle_failure(self, model: Model, worst: int, error: BaseException) -> None:
        if not isinstance(error, ProviderError):
            self._settle(model, worst, None)
        elif error.usage or error.failure is Failure.UNKNOWN_OUTCOME:
            self._settle(model, worst, error.usage)
        else:
            self.meter.release(worst)

    def _stop_if_fatal(self, model: Model, error: ProviderError) -> None:
        if error.failure is Failure.FATAL:
            self._fatal = f"The model '{model.name}' is unusable. {error.message}"
            raise Halt(self._fatal) from None


def price_of(model: Model, workload: Workload) -> Price:
    if not model.priced:
        raise Unpriced(model)

    def total(planned: tuple[Calls, ...], each: Callable[[int, int], int]) -> int:
        return sum(calls.count * each(calls.input_tokens, calls.output_tokens) for calls in planned)

    likely = total(workload.likely, lambda read, written: model.tariff.cost(Usage(read, written)))
    return Price(likely=likely, at_most=max(likely, total(workload.at_most, model.tariff.worst)))


def _wait(attempts: int, retry_after: float | None) -> float:
    """The jitter keeps calls that failed together from coming back together."""
    if retry_after is not None:
        return min(LONGEST_WAIT, retry_after * random.uniform(1, 1.2))
    return FIRST_WAIT * 2.0 ** min(attempts - 1, MOST_DOUBLINGS) * random.uniform(0.5, 1)
