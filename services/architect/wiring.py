"""The Architect's job."""

from services.architect import chats, job
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(jobs={chats.JOB: JobKind(job.answer, job.halt)})
