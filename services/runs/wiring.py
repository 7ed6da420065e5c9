"""The job of live runs, and who hears that one waits."""

from services.runs import approvals, job, notices, open_runs
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={approvals.RunParked: [notices.tell_deciders]},
    jobs={open_runs.JOB: JobKind(job.run_chat, job.halt)},
)
