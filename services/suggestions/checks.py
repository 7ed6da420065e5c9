"""Measures suggestions on held-out questions. The draft is untouched."""

from collections.abc import Sequence
from dataclasses import dataclass

from models.agents import Agent
from models.evals import EvalKind, EvalRun
from models.suggestions import Suggestion
from rules.changes.applying import Changes, candidate_with, collisions, resulting_spec
from rules.errors import ErrorCode, Refusal, conflict, invalid
from rules.permissions import Permission
from rules.spec import Candidate, Spec
from services.access.policy import require
from services.agents.versions import draft_name
from services.evals import lifecycle
from services.evals.held_out import held_out_cases, require_enough
from services.evals.planning import Plan, Selection, SidePlan, plan
from services.suggestions.draft_test import note_check
from services.suggestions.panel import changes_of, waiting_changes
from services.suggestions.queries import DECIDE
from services.suggestions.sources import material_of
from services.suggestions.targets import Target, note_suite, target_of
from services.suites.catalogue import Basis
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class CheckPlan:
    plan: Plan
    agent: Agent
    changes: Changes
    resulting: Spec
    target: Target


def start_check(tx: Tx, agent_id: str, target_id: str | None, confirmed: int) -> EvalRun:
    planned = plan_check(tx, agent_id, target_id)
    return _noted(tx, planned, lifecycle.start_confirmed(tx, planned.plan, confirmed))


def start_within(tx: Tx, planned: CheckPlan, parent_id: str) -> EvalRun:
    """Start a check as a step of other work, whose price was confirmed."""
    return _noted(tx, planned, lifecycle.start(tx, planned.plan, parent_id))


def plan_check(tx: Tx, agent_id: str, target_id: str | None) -> CheckPlan:
    """All that waits, on the dataset's held-out cases."""
    agent = require(tx, Agent, agent_id, *DECIDE, Permission.RUN)
    target = target_of(tx, agent, target_id, agent.draft.model)
    waiting = waiting_changes(tx, agent)
    if not waiting:
        raise invalid("No suggestion is waiting, so there is nothing to check.")
    require_applicable(waiting)
    material = material_of(tx, {each.origin for each in waiting})
    cases = held_out_cases(tx, target.basis.dataset, material, target.basis.dataset_version)
    return plan_changes(tx, agent, target, changes_of(waiting), cases)


def plan_changes(
    tx: Tx, agent: Agent, target: Target, changes: Changes, cases: Selection, fresh: bool = False
) -> CheckPlan:
    addition = f"{len(changes)} suggestion{'s' * (len(changes) > 1)}"
    candidate = candidate_with(agent.draft, changes.values())
    planned = plan_against_draft(tx, agent, target.basis, candidate, addition, cases, fresh)
    return CheckPlan(planned, agent, changes, resulting_spec(agent.draft, changes.values()), target)


def plan_against_draft(
    tx: Tx,
    agent: Agent,
    basis: Basis,
    candidate: Candidate,
    addition: str,
    cases: Selection,
    fresh: bool = False,
) -> Plan:
    base = draft_name(tx, agent)
    sides = [
        SidePlan(base, Candidate(spec=agent.draft)),
        SidePlan(f"{base} + {addition}", candidate),
    ]
    return plan_sides(tx, agent, basis, sides, cases, fresh or base == "draft")


def plan_sides(
    tx: Tx, agent: Agent, basis: Basis, sides: list[SidePlan], cases: Selection, fresh: bool = False
) -> Plan:
    """Any check: a baseline and a candidate. Refused with too few cases."""
    planned = plan(
        tx,
        agent,
        basis.dataset,
        EvalKind.CHECK,
        sides,
        cases,
        dataset_version=basis.dataset_version,
        grading=basis.grading,
        fresh=fresh,
    )
    require_enough(planned)
    return planned


def require_applicable(suggestions: Sequence[Suggestion]) -> None:
    if lost := [each.id for each in suggestions if not each.fits]:
        message = f"Dismiss what no longer fits the draft first: {', '.join(lost)}."
        raise Refusal(ErrorCode.NO_LONGER_FITS, message)
    if colliding := collisions(changes_of(suggestions)):
        first, second = colliding[0]
        raise conflict(f"{first} and {second} change the same thing. Leave one of them out.")


def _noted(tx: Tx, planned: CheckPlan, run: EvalRun) -> EvalRun:
    note_check(
        tx, planned.agent, run, planned.agent.draft, planned.resulting, list(planned.changes)
    )
    note_suite(tx, run, planned.target.suite)
    return run
