"""The case writer's job."""

from services.datasets import writing
from services.datasets.writing_job import write_cases
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(jobs={writing.JOB: JobKind(write_cases, writing.halt)})
