"""The job that embeds passages."""

from services.knowledge import indexing, job
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(jobs={indexing.JOB: JobKind(job.embed_passages, job.halt)})
