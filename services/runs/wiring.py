"""The job of live runs."""

from services.runs import job, open_runs
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(jobs={open_runs.JOB: JobKind(job.run_chat, job.halt)})
