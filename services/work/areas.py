"""What an area contributes to the application, as `WIRING` in its own `wiring.py`."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from services.work.execution import JobKind
from services.work.store import Hooks, Store


@dataclass(frozen=True, slots=True)
class Wiring:
    hooks: Hooks = field(default_factory=dict)
    """Who reacts, within the transaction, to what a lower area announces."""
    jobs: Mapping[str, JobKind] = field(default_factory=dict)
    upkeep: Sequence[Callable[[Store], Awaitable[None]]] = ()
    """Run every few seconds by each worker, so each must be cheap and safe to run twice at once."""
