"""The upkeep of the event log."""

from services.work import events
from services.work.areas import Wiring
from services.work.store import Store


async def _prune_events(store: Store) -> None:
    if await store.read(None, events.has_old_events):
        await store.write(None, events.prune_events)


WIRING = Wiring(upkeep=[_prune_events])
