"""Model tasks that Redraft defines in code. Each makes its calls through the `Ask` it is given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from llm.messages import Reply, Request

Ask = Callable[[Request], Awaitable[Reply]]
"""Makes one paid call, with retries. Helpers let its exceptions through."""


@dataclass(frozen=True, slots=True)
class Calls:
    """Some calls of one size that a helper plans, for estimates."""

    count: int
    input_tokens: int
    output_tokens: int


@dataclass(frozen=True, slots=True)
class Workload:
    likely: tuple[Calls, ...]
    at_most: tuple[Calls, ...]
    """A bound that the helper never passes, counting input with `llm.tokens.at_most`."""
