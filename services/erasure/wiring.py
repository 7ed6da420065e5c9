"""The upkeep that deletes old activity."""

from services.erasure.activity import apply_retention
from services.work.areas import Wiring

WIRING = Wiring(upkeep=[apply_retention])
