"""The triggers of suites, and how they follow their eval runs."""

from services.agents.promotions import GuardsAsked
from services.agents.versions import Published
from services.evals.lifecycle import EvalStatusChanged
from services.evals.summary import EvalRescored
from services.knowledge.changes import MaterialChanged
from services.suites import judging, queueing, running, triggers
from services.work.areas import Wiring
from services.work.execution import JobKind

WIRING = Wiring(
    hooks={
        GuardsAsked: [triggers.before_promotion],
        Published: [triggers.on_publish],
        MaterialChanged: [triggers.on_change],
        EvalStatusChanged: [judging.follow_eval],
        EvalRescored: [judging.judge_again],
    },
    jobs={queueing.JOB: JobKind(running.start_queued, judging.halt)},
    upkeep=[triggers.on_schedule],
)
