"""Moves a working session on when the work of its step has ended."""

from models.evals import EvalRun
from models.sessions import Attempt, ImprovementSession
from models.suggestions import HelperRequest
from rules.changes.applying import collisions
from rules.comparison import Verdict
from rules.errors import Refusal
from rules.progress import WorkStatus
from rules.sessions.transitions import WORKING, Move, Reason, Status, Step
from services.evals.lifecycle import EvalStatusChanged
from services.sessions import pins, understand, verdicts
from services.sessions.moves import move, touch
from services.sessions.queries import attempt_of, changes_in
from services.sessions.testing import plan_test
from services.suggestions import checks
from services.suggestions.panel import changes_of
from services.suggestions.requests import RequestStatusChanged
from services.work.transaction import Tx


def work_of(tx: Tx, session: ImprovementSession) -> EvalRun | HelperRequest | None:
    """What the session's present step waits for."""
    if session.step is Step.UNDERSTAND:
        return tx.db.get(EvalRun, session.training_run_id or "")
    attempt = attempt_of(tx, session)
    if session.step is Step.CHANGES:
        return tx.db.get(HelperRequest, attempt.request_id or "")
    return tx.db.get(EvalRun, attempt.test_run_id or "")


def advance(tx: Tx, session: ImprovementSession) -> None:
    """Safe to call at any time: it only catches up with what has happened."""
    if session.status not in WORKING:
        return
    work = work_of(tx, session)
    status = work.status if work else WorkStatus.COMPLETED
    if status.under_way:
        if status is WorkStatus.RUNNING and session.status is Status.QUEUED:
            move(tx, session, Move.BEGIN)
    elif reason := pins.what_moved(tx, session):
        move(tx, session, Move.GO_STALE, reason)
    elif not pins.actor_may_go_on(tx, session):
        move(tx, session, Move.LOSE_RIGHTS, Reason.RIGHTS_LOST)
    elif work and status is not WorkStatus.COMPLETED:
        move(tx, session, Move.FAIL, Reason.STEP_FAILED, work.reason or "Its work was cancelled.")
    else:
        _COMPLETIONS[session.step](tx, session, attempt_of(tx, session))


def follow_eval_run(tx: Tx, change: EvalStatusChanged) -> None:
    parent_id = change.run.parent_id or ""
    attempt = tx.db.get(Attempt, parent_id)
    if session := tx.db.get(ImprovementSession, attempt.session_id if attempt else parent_id):
        advance(tx, session)


def follow_request(tx: Tx, change: RequestStatusChanged) -> None:
    if session := tx.db.get(ImprovementSession, change.request.parent_id or ""):
        advance(tx, session)


def _understood(tx: Tx, session: ImprovementSession, attempt: Attempt) -> None:
    if not session.sorted:
        understand.begin_sorting(tx, session, attempt)
    if session.sorted:
        move(tx, session, Move.HALT)


def _written(tx: Tx, session: ImprovementSession, attempt: Attempt) -> None:
    """All changes are selected at first, but for ideas and the later of two that collide."""
    changes = [each for each in changes_in(tx, attempt) if not each.change.is_idea]
    later = {max(pair) for pair in collisions(changes_of(changes))}
    attempt.selected = [each.id for each in changes if each.id not in later]
    if attempt.selected:
        move(tx, session, Move.HALT)
    else:
        attempt.ended = True
        move(tx, session, Move.STOP, Reason.NO_CHANGE)


def _tested(tx: Tx, session: ImprovementSession, attempt: Attempt) -> None:
    attempt.verdict = verdicts.verdict_of(tx, session, attempt)
    if (
        attempt.verdict is Verdict.INCONCLUSIVE
        and attempt.first_test_run_id is None
        and _repeat(tx, session, attempt)
    ):
        return
    attempt.ended = True
    verdicts.conclude(tx, session, attempt)


def _repeat(tx: Tx, session: ImprovementSession, attempt: Attempt) -> bool:
    """The test's price covers asking an inconclusive comparison once more."""
    try:
        planned = plan_test(tx, session, attempt)
    except Refusal:
        return False
    attempt.first_test_run_id, attempt.verdict = attempt.test_run_id, None
    attempt.test_run_id = checks.start_within(tx, planned, attempt.id).id
    touch(tx, session, "repeating")
    return True


_COMPLETIONS = {Step.UNDERSTAND: _understood, Step.CHANGES: _written, Step.TEST: _tested}
