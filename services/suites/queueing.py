"""Queues the runs that triggers ask for."""

from sqlmodel import col, select

from models.suites import Suite, SuiteRun, Trigger
from rules.errors import ErrorCode, Refusal
from rules.thresholds import inconclusive
from services.access.acting import acting_for
from services.suites.endings import conclude
from services.work import outbox
from services.work.transaction import Tx

JOB = "suite"


def jump_queue(tx: Tx, suite: Suite, version: int) -> SuiteRun:
    """A run for the caller to start now. It replaces one that waits, which would buy the same."""
    for waiting in _pending(tx, suite, version):
        if waiting.eval_run_id is None:
            outbox.withdraw(tx, JOB, waiting.id)
            tx.db.delete(waiting)
    return _new_run(tx, suite, version, Trigger.BY_HAND, tx.caller.member_id)


def queue(tx: Tx, suite: Suite, version: int, trigger: Trigger) -> None:
    """However often triggers fire, one run of a version goes on and at most one waits behind it.

    Only a change needs that one, since the run that goes on may have missed it.
    """
    pending = _pending(tx, suite, version)
    waits = any(run.eval_run_id is None for run in pending)
    covered = any(run.suite_revision == suite.revision for run in pending)
    if not waits and (trigger is Trigger.CHANGE or not covered):
        _new_run(tx, suite, version, trigger, suite.set_up_by)
    start_next(tx, suite, version)


def start_next(tx: Tx, suite: Suite, version: int) -> None:
    pending = _pending(tx, suite, version)
    if not pending or any(run.eval_run_id for run in pending):
        return
    try:
        with acting_for(tx, suite.set_up_by, suite.key_id) as theirs:
            outbox.enqueue(theirs, JOB, pending[0].id)
    except Refusal as refusal:
        # A conflict means that a process is starting it right now.
        if refusal.code is not ErrorCode.CONFLICT:
            why = "Whoever set this suite up no longer has access. Save it to run it with yours."
            conclude(tx, pending[0], inconclusive(why))


def _new_run(tx: Tx, suite: Suite, version: int, trigger: Trigger, member_id: str) -> SuiteRun:
    run = SuiteRun(
        organisation_id=suite.organisation_id,
        suite_id=suite.id,
        trigger=trigger,
        requested_by=member_id,
        version=version,
        suite_revision=suite.revision,
        threshold=suite.settings.threshold,
    )
    tx.emit(suite.agent_id, "suite.queued", tx.add(run).id)
    return run


def _pending(tx: Tx, suite: Suite, version: int) -> list[SuiteRun]:
    query = select(SuiteRun).where(
        SuiteRun.suite_id == suite.id, SuiteRun.version == version, col(SuiteRun.outcome).is_(None)
    )
    return list(tx.db.exec(query.order_by(col(SuiteRun.id))))
