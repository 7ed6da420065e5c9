"""Tool calls that wait for a person."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.chats import Approval, ApprovalState
from models.columns import now
from models.runs import Run
from rules.conversation import CallOutcome
from rules.errors import conflict, invalid, not_found
from rules.permissions import Permission
from services.access.audit import audit
from services.access.policy import require
from services.runs import open_runs
from services.runs.queries import readable_runs
from services.runs.transcript import Transcript, Wait
from services.work.paging import Listing
from services.work.transaction import Tx

MAX_NOTE = 2000


@dataclass(frozen=True, slots=True)
class RunParked:
    run: Run
    approvals: list[Approval]


def ask_for_approvals(tx: Tx, run: Run, transcript: Transcript) -> None:
    shared: dict[str, Any] = {
        "organisation_id": run.organisation_id,
        "agent_id": run.agent_id,
        "run_id": run.id,
    }
    approvals = [
        tx.add(Approval(id=call.id, tool=call.key, arguments=call.arguments, **shared))
        for call in transcript.waiting(Wait.APPROVAL)
    ]
    for approval in approvals:
        tx.emit(run.agent_id, "approval.requested", approval.id)
    if approvals:
        tx.announce(RunParked(run, approvals))


def decide(tx: Tx, approval_id: str, approve: bool, note: str | None = None) -> Approval:
    """Of two decisions the first wins. With the last one that it waits for, the run goes on."""
    approval = approvals_by_id(tx, [approval_id]).get(approval_id)
    if approval is None:
        raise not_found("The approval")
    require(tx, Agent, approval.agent_id, Permission.APPROVALS_DECIDE)
    if approval.state is not ApprovalState.WAITING:
        raise conflict(f"This call was already {approval.state}.")
    if len(note or "") > MAX_NOTE:
        raise invalid(f"A note has at most {MAX_NOTE:,} characters.", "note")
    approval.state = ApprovalState.APPROVED if approve else ApprovalState.DENIED
    approval.decided_by, approval.decided_at, approval.note = tx.caller.member_id, now(), note
    audit(tx, f"approval.{approval.state}", approval.id, approval.tool)
    tx.emit(approval.agent_id, f"approval.{approval.state}", approval.id)
    _pass_on(tx, approval)
    return approval


def list_approvals(tx: Tx, state: ApprovalState | None, agent_id: str | None) -> Listing[Approval]:
    query = _readable(tx)
    if state:
        query = query.where(Approval.state == state)
    if agent_id:
        query = query.where(Approval.agent_id == agent_id)
    return Listing(query, Approval.id)


def approvals_by_id(tx: Tx, ids: list[str]) -> dict[str, Approval]:
    return {each.id: each for each in tx.db.exec(_readable(tx).where(col(Approval.id).in_(ids)))}


def approvals_by_run(tx: Tx, run_ids: list[str]) -> dict[str, list[Approval]]:
    query = _readable(tx).where(col(Approval.run_id).in_(run_ids)).order_by(col(Approval.id))
    found: dict[str, list[Approval]] = {run_id: [] for run_id in run_ids}
    for approval in tx.db.exec(query):
        found[approval.run_id].append(approval)
    return found


def _readable(tx: Tx) -> SelectOfScalar[Approval]:
    here = Approval.organisation_id == tx.organisation_id
    return select(Approval).join(Run).where(here, readable_runs(tx))


def _pass_on(tx: Tx, approval: Approval) -> None:
    transcript = open_runs.transcript_of(tx, approval.run_id)
    (call,) = (call for call in transcript.waiting(Wait.APPROVAL) if call.id == approval.id)
    if approval.state is ApprovalState.APPROVED:
        call.approved, call.waits_for = True, None
    else:
        why = f" They said: {approval.note}" if approval.note else ""
        call.end(CallOutcome.DENIED, f"A person denied this call, so it was not made.{why}")
    open_runs.park(tx, tx.db.get_one(Run, approval.run_id), transcript)
