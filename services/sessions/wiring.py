"""How sessions follow their steps, their agent and their questions."""

from services.agents.drafts import DraftChanged
from services.agents.versions import Published
from services.datasets.editing import DatasetChanged
from services.evals.lifecycle import EvalStatusChanged
from services.evals.summary import EvalRescored
from services.sessions import endings, notices, progress, verdicts
from services.sessions.moves import SessionMoved
from services.suggestions.panel import PanelChanged
from services.suggestions.requests import RequestStatusChanged
from services.work.areas import Wiring

WIRING = Wiring(
    hooks={
        EvalStatusChanged: [progress.follow_eval_run, notices.tell_of_attribution],
        RequestStatusChanged: [progress.follow_request],
        EvalRescored: [verdicts.follow_grades],
        PanelChanged: [endings.follow_panel],
        DraftChanged: [endings.follow_draft],
        DatasetChanged: [endings.follow_dataset],
        Published: [endings.follow_publishing],
        SessionMoved: [endings.stop_work, notices.tell_of_move],
    },
    upkeep=[endings.look_after],
)
