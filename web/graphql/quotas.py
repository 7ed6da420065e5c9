"""How much one key, or one person signed in, may ask of this process."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rules.permissions import Caller
from schema.errors import Rejection

MAX_PER_MINUTE = 12_000
MAX_OPEN = 2_000


class Quotas:
    def __init__(self) -> None:
        self._minute_ends = 0.0
        self._requests: Counter[str] = Counter()
        self._open: Counter[tuple[str, str]] = Counter()

    def count_request(self, caller: Caller) -> None:
        if time.monotonic() >= self._minute_ends:
            self._minute_ends = time.monotonic() + 60
            self._requests.clear()
        self._requests[_account(caller)] += 1
        if self._requests[_account(caller)] > MAX_PER_MINUTE:
            why = f"At most {MAX_PER_MINUTE:,} requests a minute are allowed."
            raise Rejection("RATE_LIMITED", f"{why} Try again in {self.wait()} seconds.", 429)

    def wait(self) -> int:
        """The seconds until requests are counted afresh."""
        return max(int(self._minute_ends - time.monotonic()), 0) + 1

    @contextmanager
    def holding(self, caller: Caller, what: str) -> Iterator[None]:
        """Count one of the caller's open "subscriptions" or "connections"."""
        key = _account(caller), what
        if self._open[key] >= MAX_OPEN:
            why = f"At most {MAX_OPEN:,} {what} can be open at once."
            raise Rejection(f"TOO_MANY_{what.upper()}", why)
        self._open[key] += 1
        try:
            yield
        finally:
            self._open[key] -= 1
            if not self._open[key]:
                del self._open[key]


def _account(caller: Caller) -> str:
    return caller.key_id or caller.member_id
