"""How suggestions follow drafts, versions and eval runs, and the improver's job."""

from services.agents.drafts import DraftChanged
from services.agents.versions import Published
from services.evals.lifecycle import EvalStatusChanged
from services.suggestions import draft_test, panel, requests
from services.suggestions.bodies import requests as body_requests
from services.suggestions.bodies.job import run_body_request
from services.suggestions.job import run_request
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        DraftChanged: [panel.follow_hand_edit, draft_test.note_draft],
        Published: [panel.close_on_publishing],
        EvalStatusChanged: [draft_test.note_comparison, requests.follow_eval_run],
    },
    jobs={
        requests.JOB: JobKind(run_request, requests.halt),
        body_requests.JOB: JobKind(run_body_request, body_requests.set_status),
    },
)
