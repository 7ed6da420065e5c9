"""How sessions follow their steps, their agent and their questions."""

from services.agents.drafts import DraftChanged
from services.agents.versions import Published
from services.datasets.editing import DatasetChanged
from services.evals.lifecycle import EvalStatusChanged
from services.evals.summary import EvalRescored
from services.gaps.drafts import KnowledgeDraftChanged
from services.sessions import (
    draft_results,
    endings,
    notices,
    progress,
    sorting,
    understand,
    verdicts,
)
from services.sessions.moves import SessionMoved
from services.suggestions.panel import PanelChanged
from services.suggestions.requests import RequestStatusChanged
from services.suites.catalogue import SuiteChanged
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        EvalStatusChanged: [
            progress.follow_eval_run,
            notices.tell_of_attribution,
            draft_results.follow_eval_run,
        ],
        RequestStatusChanged: [progress.follow_request],
        EvalRescored: [verdicts.follow_grades, draft_results.follow_grades],
        KnowledgeDraftChanged: [draft_results.follow_draft],
        PanelChanged: [endings.follow_panel],
        DraftChanged: [endings.follow_draft],
        DatasetChanged: [endings.follow_dataset],
        SuiteChanged: [endings.follow_suite],
        Published: [endings.follow_publishing],
        SessionMoved: [
            endings.stop_work,
            understand.stop_sorting,
            verdicts.offer_ideas,
            notices.tell_of_move,
        ],
    },
    jobs={understand.JOB: JobKind(sorting.sort_answers, sorting.halt)},
    upkeep=[endings.look_after],
)
