"""The collecting and sending of webhooks."""

from services.webhooks import collecting, sending
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    jobs={collecting.JOB: JobKind(sending.send_due, sending.halt)}, upkeep=[collecting.collect]
)
