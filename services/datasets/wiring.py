"""The case writer's job, and the knowledge bases and models that datasets need."""

from services.access.usage import ConnectionDeleting
from services.datasets import deleting, notices, writing
from services.datasets.writing_job import write_cases
from services.knowledge.changes import MaterialDeleting
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        MaterialDeleting: [deleting.keep_tested_base],
        ConnectionDeleting: [deleting.keep_helper_models],
        writing.WritingEnded: [notices.tell_requester],
    },
    jobs={writing.JOB: JobKind(write_cases, writing.halt)},
)
