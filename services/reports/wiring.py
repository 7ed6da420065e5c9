"""How an evaluation follows its eval runs, and the job that writes its report."""

from services.datasets.deleting import DatasetDeleting
from services.evals.lifecycle import EvalStatusChanged
from services.reports import evaluations, history
from services.reports.writing import write_report
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        EvalStatusChanged: [evaluations.follow_eval_run],
        DatasetDeleting: [history.delete_with_dataset],
    },
    jobs={evaluations.JOB: JobKind(write_report, evaluations.set_status)},
)
