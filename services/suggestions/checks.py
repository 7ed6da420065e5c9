"""Measures the waiting suggestions on held-out questions. The draft is untouched."""

from collections.abc import Sequence

from models.agents import Agent
from models.datasets import Dataset
from models.evals import EvalKind, EvalRun
from models.suggestions import Suggestion
from rules.anchoring import apply_all, collisions
from rules.errors import ErrorCode, Refusal, conflict, invalid
from rules.permissions import Permission
from rules.spec import Candidate
from services.access.policy import require
from services.agents.drafts import changed
from services.agents.versions import draft_name
from services.datasets.catalogue import dataset_for
from services.evals.held_out import Material, held_out_cases, require_enough
from services.evals.lifecycle import start_confirmed
from services.evals.planning import Plan, SidePlan, plan
from services.suggestions.panel import anchors_of, waiting_suggestions
from services.suggestions.queries import DECIDE
from services.suggestions.sources import material_of
from services.work.transaction import Tx


def start_check(tx: Tx, agent_id: str, dataset_id: str | None, confirmed: int) -> EvalRun:
    return start_confirmed(tx, plan_check(tx, agent_id, dataset_id), confirmed)


def plan_check(tx: Tx, agent_id: str, dataset_id: str | None) -> Plan:
    agent = require(tx, Agent, agent_id, *DECIDE, Permission.RUN)
    dataset = dataset_for(tx, agent, dataset_id)
    waiting = waiting_suggestions(tx, agent)
    _require_applicable(waiting)
    instructions = apply_all(agent.draft.instructions, [(s.anchor, s.replacement) for s in waiting])
    material = material_of(tx, {each.request_id or each.id for each in waiting})
    addition = f"{len(waiting)} suggestion{'s' * (len(waiting) > 1)}"
    return plan_against_draft(tx, agent, dataset, instructions, addition, material)


def plan_against_draft(
    tx: Tx, agent: Agent, dataset: Dataset, instructions: str, addition: str, material: Material
) -> Plan:
    base = draft_name(tx, agent)
    candidate = Candidate(spec=changed(agent.draft, {"instructions": instructions}))
    sides = [
        SidePlan(base, Candidate(spec=agent.draft)),
        SidePlan(f"{base} + {addition}", candidate),
    ]
    planned = plan(tx, agent, dataset, EvalKind.CHECK, sides, held_out_cases(tx, dataset, material))
    require_enough(planned)
    return planned


def _require_applicable(waiting: Sequence[Suggestion]) -> None:
    if not waiting:
        raise invalid("No suggestion is waiting, so there is nothing to check.")
    if lost := [each.id for each in waiting if not each.anchor.fits]:
        message = f"Dismiss what no longer fits the draft first: {', '.join(lost)}."
        raise Refusal(ErrorCode.NO_LONGER_FITS, message)
    if colliding := collisions(anchors_of(waiting)):
        first, second = colliding[0]
        raise conflict(
            f"{first} and {second} change the same passage. Decide on one of them first."
        )
