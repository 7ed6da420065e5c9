"""How many calls go to one provider at once."""

import asyncio
import time
from collections import deque


class Pace:
    """A semaphore that halves when the provider throttles, and grows back as calls succeed."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._allowed = float(most)
        self._running = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._slowed_at = 0.0

    async def __aenter__(self) -> None:
        if self._running < int(self._allowed) and not self._waiting:
            self._running += 1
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
        self._running -= 1
        self._admit()

    def succeeded(self) -> None:
        self._allowed = min(self._most, self._allowed + 1 / self._allowed**0.5)

    def throttled(self, started_at: float) -> None:
        """Calls that began before the last slowdown say nothing about the present pace."""
        if started_at >= self._slowed_at:
            self._allowed = max(1.0, min(self._allowed, self._running) / 2)
            self._slowed_at = time.monotonic()

    def _admit(self) -> None:
        while self._waiting and self._running < int(self._allowed):
            turn = self._waiting.popleft()
            if not turn.done():
                self._running += 1
                turn.set_result(None)
