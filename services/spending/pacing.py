"""How many calls go to one provider at once, and when to stop trying."""

import asyncio
import math
import time
from collections import deque
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from llm import local
from llm.messages import Connection, Failure, ProviderError

ATTEMPTS = {Failure.THROTTLED: 7, Failure.UNAVAILABLE: 5, Failure.UNKNOWN_OUTCOME: 2}
ATTEMPTS_WHILE_BUSY = 30
"""For a throttled call, while others get through."""
LOST_BEFORE_NO_RETRY = 3
LOST_BEFORE_NO_CALL = 50

_paces: "WeakKeyDictionary[asyncio.AbstractEventLoop, dict[Connection, Pace]]" = WeakKeyDictionary()


def pace_of(connection: Connection) -> "Pace":
    """The one pace that all work on this event loop keeps with that model and key."""
    paces = _paces.setdefault(asyncio.get_running_loop(), {})
    if connection not in paces:
        paces[connection] = Pace(local.PARALLEL if connection.provider == "local" else math.inf)
    return paces[connection]


class Limit:
    """A semaphore whose size can change. Those who are inside when it shrinks stay."""

    def __init__(self, allowed: float) -> None:
        self.allowed = allowed
        self.running = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    async def __aenter__(self) -> None:
        if self._has_room() and not self._waiting:
            self.running += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self.running -= 1
        self._admit()

    def allow(self, allowed: float) -> None:
        self.allowed = allowed
        self._admit()

    def _has_room(self) -> bool:
        return self.running + 1 <= self.allowed

    def _admit(self) -> None:
        while self._waiting and self._has_room():
            turn = self._waiting.popleft()
            if not turn.done():
                self.running += 1
                turn.set_result(None)


class Pace(Limit):
    """It halves when the provider throttles, and grows back as calls succeed."""

    def __init__(self, most: float) -> None:
        super().__init__(most)
        self._most = most
        self._slowed_at = 0.0

    def succeeded(self) -> None:
        self.allowed = min(self._most, self.allowed + 1 / self.allowed**0.5)

    def throttled(self, started_at: float) -> None:
        """Calls that began before the last slowdown say nothing about the present pace."""
        if started_at >= self._slowed_at:
            self.allowed = max(1.0, min(self.allowed, self.running) / 2)
            self._slowed_at = time.monotonic()


@dataclass(slots=True)
class Patience:
    """What one piece of work has seen of a model. A dead one is not waited for case by case."""

    successes: int = 0
    _lost_in_a_row: int = 0
    _last_words: str = ""

    def succeeded(self) -> None:
        self.successes += 1
        self._lost_in_a_row = 0

    def allows_another(self, error: ProviderError, attempts: int, successes_before: int) -> bool:
        """Whether a call that has failed so often is tried again. If not, it counts as lost."""
        if error.failure not in ATTEMPTS or error.usage:
            # It answered, so it is alive, and the fault lies with this one request.
            return attempts < ATTEMPTS.get(error.failure, 1)
        busy = error.failure is Failure.THROTTLED and self.successes > successes_before
        most = ATTEMPTS_WHILE_BUSY if busy else ATTEMPTS[error.failure]
        if attempts < most and self._lost_in_a_row < LOST_BEFORE_NO_RETRY:
            return True
        self._lost_in_a_row += 1
        self._last_words = error.message
        return False

    def require_hope(self) -> None:
        if self._lost_in_a_row >= LOST_BEFORE_NO_CALL:
            message = f"Not asked, since {LOST_BEFORE_NO_CALL} calls in a row had failed."
            raise ProviderError(Failure.REJECTED, f"{message} {self._last_words}")
