"""How agents react to what they are bound to."""

from services.access.usage import ConnectionDeleting
from services.agents.bindings import keep_while_bound
from services.knowledge.changes import MaterialDeleting
from services.work.areas import Wiring

WIRING = Wiring(
    hooks={MaterialDeleting: [keep_while_bound], ConnectionDeleting: [keep_while_bound]}
)
