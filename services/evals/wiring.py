"""The jobs of eval runs."""

from services.evals import lifecycle, notices, regrading, review, summary
from services.evals.job import run_eval, run_regrading
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        lifecycle.EvalStatusChanged: [
            summary.summarise_if_cancelled,
            review.queue_regressions,
            notices.tell_requester,
        ],
        summary.EvalRescored: [review.queue_regressions],
    },
    jobs={
        lifecycle.JOB: JobKind(run_eval, lifecycle.halt),
        regrading.JOB: JobKind(run_regrading, regrading.halt),
    },
)
