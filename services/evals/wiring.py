"""The jobs of eval runs."""

from services.evals import lifecycle, regrading, summary
from services.evals.job import run_eval, run_regrading
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={lifecycle.EvalStatusChanged: [summary.summarise_if_cancelled]},
    jobs={
        lifecycle.JOB: JobKind(run_eval, lifecycle.halt),
        regrading.JOB: JobKind(run_regrading, regrading.halt),
    },
)
