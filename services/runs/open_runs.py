"""Keeps a live run's rows in step with its transcript."""

from typing import Any

from sqlmodel import select

from models.chats import Approval, ApprovalState, OpenRun
from models.runs import Rating, Run, Search
from rules.conversation import UNFINISHED, RunSource, RunStatus
from services.runs.ratings import standing_of
from services.runs.transcript import Answered, Transcript, Wait
from services.work import outbox
from services.work.transaction import Tx

JOB = "chat"


def transcript_of(tx: Tx, run_id: str) -> Transcript:
    return Transcript.restored(tx.db.get_one(OpenRun, run_id).transcript)


def keep(tx: Tx, run: Run, transcript: Transcript) -> None:
    """Store how far the run is. One that has ended loses what only an open one needs."""
    state, before = tx.db.get_one(OpenRun, run.id), run.status
    run.sqlmodel_update(Answered.of(transcript).columns())
    if transcript.status is RunStatus.RUNNING:
        state.transcript = transcript.stored()
    else:
        tx.db.delete(state)
        _close(tx, run, transcript)
    _tell(tx, run, before)


def park(tx: Tx, run: Run, transcript: Transcript) -> None:
    """Store a run that no process is on. It goes on as soon as no call waits any more."""
    before = run.status
    tx.db.get_one(OpenRun, run.id).transcript = transcript.stored()
    run.sqlmodel_update(Answered.of(transcript).columns())
    if transcript.waiting(Wait.APPROVAL):
        run.status = RunStatus.AWAITING_APPROVAL
    elif transcript.waiting(Wait.APP):
        run.status = RunStatus.AWAITING_TOOL_RESULTS
    else:
        outbox.enqueue(tx, JOB, run.id)
    _tell(tx, run, before)


def stop(tx: Tx, run_id: str, status: RunStatus, error: str | None = None) -> None:
    """End a run from outside, with what was last stored of it."""
    run = tx.db.get(Run, run_id)
    if run and run.status in UNFINISHED:
        transcript = transcript_of(tx, run_id)
        transcript.end(status, run.output or "", error)
        keep(tx, run, transcript)


def _tell(tx: Tx, run: Run, before: RunStatus) -> None:
    tx.emit(run.id, "run.progressed" if run.status is before else f"run.{run.status}")
    if run.status not in UNFINISHED:
        tx.emit(run.agent_id, "runs.recorded")


def _close(tx: Tx, run: Run, transcript: Transcript) -> None:
    waiting = Approval.run_id == run.id, Approval.state == ApprovalState.WAITING
    for approval in tx.db.exec(select(Approval).where(*waiting)):
        approval.state = ApprovalState.WITHDRAWN
        tx.emit(run.agent_id, "approval.withdrawn", approval.id)
    production = run.source is RunSource.PRODUCTION
    if production:
        ratings = tx.db.exec(select(Rating).where(Rating.run_id == run.id))
        run.standing = standing_of(run.status, ((each.thumb, each.comment) for each in ratings))
    _add_what_followed(tx, run, transcript, production)


def _add_what_followed(tx: Tx, run: Run, transcript: Transcript, production: bool) -> None:
    """Its searches, and its specialists' runs."""
    here: dict[str, Any] = {
        "organisation_id": run.organisation_id,
        "agent_id": run.agent_id,
        "run_id": run.id,
    }
    for knowledge, query, found in transcript.searches if production else ():
        tx.db.add(Search(**here, knowledge=knowledge, query=query, found=found))
    for call in (call for step in transcript.steps for call in step.calls):
        if call.inner:
            delegated = tx.add(_delegated(run, call.arguments["task"], call.inner))
            _add_what_followed(tx, delegated, call.inner, production)


def _delegated(parent: Run, task: str, inner: Transcript) -> Run:
    if inner.status is RunStatus.RUNNING:
        inner.end(RunStatus.CANCELLED)
    return Run(
        organisation_id=parent.organisation_id,
        agent_id=inner.agent_id,
        source=RunSource.DELEGATE,
        parent_id=parent.id,
        version=inner.version,
        end_user=parent.end_user,
        input=task,
        variables=parent.variables,
        **Answered.of(inner).columns(),
    )
