"""How suggestions follow drafts, versions and eval runs, and the improver's job."""

from services.agents.drafts import DraftChanged
from services.agents.versions import Published
from services.evals.lifecycle import EvalStatusChanged
from services.suggestions import panel, requests
from services.suggestions.job import run_improver
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        DraftChanged: [panel.follow_hand_edit],
        Published: [panel.close_on_publishing],
        EvalStatusChanged: [requests.follow_eval_run],
    },
    jobs={requests.JOB: JobKind(run_improver, requests.halt)},
)
