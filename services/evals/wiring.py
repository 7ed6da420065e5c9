"""The jobs of eval runs."""

from services.evals import lifecycle
from services.evals.job import run_eval
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(jobs={lifecycle.JOB: JobKind(run_eval, lifecycle.halt)})
