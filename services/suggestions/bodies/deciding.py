"""Checking, applying and discarding a proposed body."""

from dataclasses import dataclass

from models.agents import Agent
from models.body_proposals import BodyCheck, BodyProposal, ProposalState
from models.columns import now
from models.evals import EvalRun
from models.knowledge import Body, Skill
from rules.errors import ErrorCode, Refusal, conflict, invalid
from rules.notifications import NotificationKind
from rules.permissions import Permission
from rules.spec import Candidate
from services.access.audit import audit
from services.access.policy import require
from services.agents.versions import latest_version
from services.evals import lifecycle
from services.evals.held_out import held_out_cases
from services.evals.planning import Plan, SidePlan
from services.knowledge.bodies import NOUNS, update_body
from services.notifications.sending import notify
from services.suggestions.bodies.queries import editable_body, require_proposal, table_of
from services.suggestions.checks import plan_sides
from services.suggestions.queries import DECIDE
from services.suggestions.sources import material_of
from services.suggestions.targets import Target, note_suite, target_of
from services.suites.effects import environments_reading
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class BodyCheckPlan:
    proposal: BodyProposal
    target: Target
    plan: Plan


def plan_body_check(
    tx: Tx, proposal_id: str, agent_id: str, target_id: str | None
) -> BodyCheckPlan:
    """Both sides run the agent's published version, and only the body differs."""
    proposal = require_proposal(tx, proposal_id)
    resource = require(tx, table_of(proposal.resource_id), proposal.resource_id, Permission.VIEW)
    _require_current(proposal, resource)
    agent = require(tx, Agent, agent_id, *DECIDE, Permission.RUN)
    version = latest_version(tx, agent)
    if version is None or resource.name not in getattr(version.spec, resource.place):
        raise invalid(f"No published version of '{agent.name}' uses '{resource.name}'.", "agent")
    override = {
        "skill_bodies" if isinstance(resource, Skill) else "context_bodies": {
            resource.name: proposal.body
        }
    }
    base, name = Candidate(spec=version.spec), f"v{version.number}"
    sides = [
        SidePlan(name, base),
        SidePlan(f"{name} + new {resource.name}", base.model_copy(update=override)),
    ]
    target = target_of(tx, agent, target_id, version.spec.model)
    basis = target.basis
    cases = held_out_cases(
        tx, basis.dataset, material_of(tx, [proposal.request_id]), basis.dataset_version
    )
    return BodyCheckPlan(proposal, target, plan_sides(tx, agent, basis, sides, cases))


def start_body_check(
    tx: Tx, proposal_id: str, agent_id: str, target_id: str | None, confirmed: int
) -> EvalRun:
    planned = plan_body_check(tx, proposal_id, agent_id, target_id)
    run = lifecycle.start_confirmed(tx, planned.plan, confirmed)
    tx.add(
        BodyCheck(eval_run_id=run.id, proposal_id=proposal_id, revision=planned.proposal.revision)
    )
    note_suite(tx, run, planned.target.suite)
    tx.emit(planned.proposal.resource_id, "proposal.checking", proposal_id)
    return run


def require_appliable(tx: Tx, proposal_id: str) -> tuple[BodyProposal, Body]:
    proposal = require_proposal(tx, proposal_id)
    resource = editable_body(tx, proposal.resource_id)
    _require_current(proposal, resource)
    return proposal, resource


def apply_proposal(tx: Tx, proposal_id: str, revision: int) -> BodyProposal:
    """Every bound agent reads the new body at its next run, and its owner is told."""
    proposal, resource = require_appliable(tx, proposal_id)
    _decide(tx, proposal, revision, ProposalState.APPLIED)
    update_body(tx, type(resource), resource.id, resource.version, body=proposal.body)
    for agent_id in {each.agent_id for each in environments_reading(tx, resource)}:
        agent = tx.db.get_one(Agent, agent_id)
        title = (
            f"The {NOUNS[resource.place]} {resource.name}, which {agent.name} reads, was changed."
        )
        notify(
            tx,
            agent.owner_id,
            NotificationKind.MATERIAL_APPLIED,
            agent.id,
            agent.id,
            title,
            f"{proposal.id}:{agent.id}",
        )
    return proposal


def discard_proposal(tx: Tx, proposal_id: str, revision: int) -> BodyProposal:
    proposal = require_proposal(tx, proposal_id)
    editable_body(tx, proposal.resource_id)
    _decide(tx, proposal, revision, ProposalState.DISCARDED)
    return proposal


def _require_current(proposal: BodyProposal, resource: Body) -> None:
    _require_waiting(proposal)
    if resource.version != proposal.base_version:
        message = f"'{resource.name}' was edited since. Edit it by hand, or ask for a new proposal."
        raise Refusal(ErrorCode.NO_LONGER_FITS, message)


def _require_waiting(proposal: BodyProposal) -> None:
    if proposal.state is not ProposalState.WAITING:
        raise conflict(f"This proposal is already {proposal.state}.")


def _decide(tx: Tx, proposal: BodyProposal, revision: int, state: ProposalState) -> None:
    _require_waiting(proposal)
    if revision != proposal.revision:
        raise conflict("A newer request rewrote this proposal. Read it again.")
    proposal.state, proposal.decided_by, proposal.decided_at = state, tx.caller.member_id, now()
    audit(tx, f"proposal.{state}", proposal.resource_id, f"revision {revision}")
    tx.emit(proposal.resource_id, f"proposal.{state}", proposal.id)
