"""The upkeep of the ledger."""

from services.spending import ledger
from services.work.areas import Wiring
from services.work.store import Store


async def _write_off_lost_calls(store: Store) -> None:
    for organisation_id in await store.read(None, ledger.organisations_with_expired):
        await store.write(organisation_id, ledger.write_off_expired)


WIRING = Wiring(upkeep=[_write_off_lost_calls])
