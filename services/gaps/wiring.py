"""The drafter's job, and the grouping of searches that found nothing."""

from services.gaps import drafts, grouping, writing
from services.knowledge.changes import MaterialDeleting
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={MaterialDeleting: [drafts.drop_with_base]},
    jobs={drafts.JOB: JobKind(writing.write_draft, writing.set_status)},
    upkeep=[grouping.group_searches],
)
