"""The sending of e-mail."""

from services.notifications import mail
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(jobs={mail.JOB: JobKind(mail.send, mail.halt)}, upkeep=[mail.retry_due])
