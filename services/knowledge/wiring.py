"""The job that embeds passages."""

from services.access.usage import ConnectionDeleting
from services.knowledge import indexing, job
from services.knowledge.bases import keep_embedding_model
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={ConnectionDeleting: [keep_embedding_model]},
    jobs={indexing.JOB: JobKind(job.embed_passages, job.halt)},
)
