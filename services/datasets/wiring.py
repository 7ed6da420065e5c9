"""The case writer's job, and the knowledge bases that datasets need."""

from services.datasets import catalogue, notices, writing
from services.datasets.writing_job import write_cases
from services.knowledge.changes import MaterialDeleting
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        MaterialDeleting: [catalogue.keep_tested_base],
        writing.WritingEnded: [notices.tell_requester],
    },
    jobs={writing.JOB: JobKind(write_cases, writing.halt)},
)
