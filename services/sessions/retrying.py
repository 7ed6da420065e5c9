"""Going on with a step that failed, or whose process died. Nothing is bought again."""

from models.evals import EvalRun
from models.sessions import ImprovementSession
from models.suggestions import HelperRequest
from rules.errors import Refusal, conflict
from rules.money import Price
from rules.progress import WorkStatus
from rules.sessions.transitions import WORKING, Move, Step
from services.access.audit import audit
from services.evals import lifecycle
from services.evals.bench import respondents
from services.evals.queries import sides_of
from services.sessions import money, pins, understand
from services.sessions.moves import move, require_move, take_on
from services.sessions.progress import advance, work_of
from services.sessions.queries import attempt_of, steered
from services.spending import caps
from services.suggestions import requests
from services.work.transaction import Tx


def retry_price(tx: Tx, session_id: str, more: int | None = None) -> Price:
    """What is left of the step's confirmed price, or else `more`. Refused if retrying is."""
    session, _ = steered(tx, session_id)
    _require_retry(tx, session)
    rest = money.rest_of(tx, _budget_of(tx, session))
    most = rest.at_most if more is None else min(more, money.left_of(tx, session))
    return Price(likely=min(rest.likely, most), at_most=most)


def retry_session(
    tx: Tx, session_id: str, budget: int | None = None, more: int | None = None
) -> ImprovementSession:
    """It keeps to what is left of the step's confirmed price, unless `more` is confirmed."""
    session, _ = steered(tx, session_id)
    halted = session.status not in WORKING
    if halted:
        _require_retry(tx, session)
    elif tx.store.holder is None:
        return session
    session.budget = session.budget if budget is None else budget
    take_on(tx, session)
    if more is not None:
        caps.allow_more(tx, _budget_of(tx, session), min(more, money.left_of(tx, session)))
    _resume(tx, session)
    if halted:
        audit(tx, "session.retried", session.id, f"attempt {session.attempt}")
    if session.status not in WORKING:
        move(tx, session, Move.RETRY)
    advance(tx, session)
    return session


def is_outdated(tx: Tx, session: ImprovementSession) -> bool:
    """Whether the agent would no longer answer as it did when its unfinished step began."""
    run = _eval_run_of(tx, work_of(tx, session))
    if run is None or run.status is WorkStatus.COMPLETED:
        return False
    try:
        present = [each.fingerprint for each in respondents(tx, run)]
    except Refusal:
        return False
    return present != [side.fingerprint for side in sides_of(tx, run)]


def _require_retry(tx: Tx, session: ImprovementSession) -> None:
    require_move(session, Move.RETRY)
    pins.require_unmoved(tx, session)
    if is_outdated(tx, session):
        raise conflict(
            "The model, a skill, a context file or a knowledge base was changed since this step "
            "began, so it cannot go on. End this session, and start a new one."
        )


def _budget_of(tx: Tx, session: ImprovementSession) -> str:
    attempt = attempt_of(tx, session)
    paying = {Step.CHANGES: attempt.request_id or "", Step.TEST: attempt.id}
    return paying.get(session.step, session.id)


def _eval_run_of(tx: Tx, work: EvalRun | HelperRequest | None) -> EvalRun | None:
    if isinstance(work, HelperRequest):
        return tx.db.get(EvalRun, requests.current_eval_run(work) or "")
    return work


def _resume(tx: Tx, session: ImprovementSession) -> None:
    if session.step is Step.TEST:
        attempt_of(tx, session).tested_by = tx.caller.member_id
    work = work_of(tx, session)
    if work is None or work.status is WorkStatus.COMPLETED:
        understand.take_over(tx, session)
        return
    if (run := _eval_run_of(tx, work)) and run.status is WorkStatus.CANCELLED:
        run.status = WorkStatus.PAUSED  # Someone cancelled it on its own page.
    if isinstance(work, EvalRun):
        lifecycle.resume(tx, work.id)
    else:
        requests.go_on(tx, work)
