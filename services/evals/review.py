"""The review queue: cases of eval runs that a person should look at."""

from collections.abc import Mapping
from typing import Any

from sqlmodel import select

from models.columns import new_id, now
from models.datasets import CaseRevision, Dataset
from models.evals import COUNTED_STATUS, EvalCase, EvalKind, EvalRun, Try
from models.reviews import ReviewItem, ReviewReason, ReviewState
from rules.errors import conflict, invalid, not_found
from rules.pairs import Outcome
from rules.permissions import Permission
from rules.progress import WorkStatus
from rules.redaction import redact
from rules.scores import TryStatus
from services.access.audit import audit
from services.access.policy import require
from services.evals.lifecycle import EvalStatusChanged
from services.evals.queries import require_answers, require_eval_run
from services.evals.review_queries import review_items_at, review_items_by_id
from services.evals.summary import EvalRescored
from services.work.transaction import Tx

MAX_NOTE = 4000
_FEEDING_THE_QUEUE = (EvalKind.ORDINARY, EvalKind.SUITE)


def queue_regressions(tx: Tx, happening: EvalStatusChanged | EvalRescored) -> None:
    run = happening.run
    if run.status is WorkStatus.COMPLETED and run.kind in _FEEDING_THE_QUEUE:
        regressed = (
            select(EvalCase.position, CaseRevision.case_id)
            .join(CaseRevision)
            .where(EvalCase.eval_run_id == run.id, EvalCase.outcome == Outcome.CONFIRMED_REGRESSION)
        )
        set_regressions(tx, run, dict(tx.db.exec(regressed).all()))


def set_regressions(tx: Tx, run: EvalRun, regressed: Mapping[int, str]) -> None:
    """Bring the queue in line with these case ids, by position. A case waits there only once."""
    earlier = tx.db.exec(select(ReviewItem).where(ReviewItem.eval_run_id == run.id)).all()
    for item in earlier:
        _follow(tx, item, item.position in regressed)
    unseen = sorted(regressed.keys() - {item.position for item in earlier})
    waiting = _waiting_cases(tx, run.dataset_id) if unseen else set()
    new = [_item(run, n, regressed[n]) for n in unseen if regressed[n] not in waiting]
    if new:
        tx.insert(ReviewItem, new)
        tx.emit(run.dataset_id, "review.queued", run.id)


def send_to_review(tx: Tx, eval_run_id: str, position: int) -> ReviewItem:
    """Queue a case that has a failed try. Sending it again reopens it."""
    run = reviewable_run(tx, eval_run_id, Permission.RUN)
    where = remark_on(tx, run, position)
    tries = select(Try.number).where(Try.eval_run_id == run.id, Try.position == position)
    if tx.db.exec(tries.where(COUNTED_STATUS.in_([TryStatus.FAILED]))).first() is None:
        raise invalid("Only a case with a failed try can be sent to review.", "position")
    item = review_items_at(tx, [(run.id, position)]).get((run.id, position))
    if item and item.state is ReviewState.OPEN:
        return item
    item = item or ReviewItem(**where)
    item.reason, item.state = ReviewReason.SENT, ReviewState.OPEN
    item.settled_by = item.settled_at = None
    _record(tx, tx.add(item), "review.sent")
    return item


def settle(tx: Tx, item_id: str, note: str) -> ReviewItem:
    item = review_items_by_id(tx, [item_id]).get(item_id)
    if item is None:
        raise not_found("The review item")
    require(tx, Dataset, item.dataset_id, Permission.EDIT)
    if item.state is ReviewState.SETTLED:
        raise conflict("This is settled already.")
    item.note = checked_note(note, "Say in a note what you found.")
    item.state, item.settled_by, item.settled_at = ReviewState.SETTLED, tx.caller.member_id, now()
    _record(tx, item, "review.settled")
    return item


def reviewable_run(tx: Tx, eval_run_id: str, on_dataset: Permission) -> EvalRun:
    run = require_eval_run(tx, eval_run_id)
    require(tx, Dataset, run.dataset_id, on_dataset)
    require_answers(tx, run)
    return run


def remark_on(tx: Tx, run: EvalRun, position: int) -> dict[str, Any]:
    """The columns that say which case a grade or a review item is about."""
    asked = select(CaseRevision.case_id).join(EvalCase).where(EvalCase.eval_run_id == run.id)
    case_id = tx.db.exec(asked.where(EvalCase.position == position)).first()
    if case_id is None:
        raise not_found("That case of the eval run")
    return _place(run, position, case_id)


def checked_note(note: str | None, if_missing: str | None = None) -> str | None:
    """Without credentials, since the improver reads it. `if_missing` makes it required."""
    written = (note or "").strip()
    if if_missing and not written:
        raise invalid(if_missing, "note")
    if len(written) > MAX_NOTE:
        raise invalid(f"A note has at most {MAX_NOTE:,} characters.", "note")
    return redact(written) or None


def _waiting_cases(tx: Tx, dataset_id: str) -> set[str]:
    waiting = (ReviewItem.dataset_id == dataset_id, ReviewItem.state == ReviewState.OPEN)
    return set(tx.db.exec(select(ReviewItem.case_id).where(*waiting)))


def _follow(tx: Tx, item: ReviewItem, regressed: bool) -> None:
    state = ReviewState.OPEN if regressed else ReviewState.OBSOLETE
    if item.reason is ReviewReason.REGRESSION and item.state not in (state, ReviewState.SETTLED):
        item.state = state
        tx.emit(item.dataset_id, f"review.{state}", item.id)


def _place(run: EvalRun, position: int, case_id: str) -> dict[str, Any]:
    return {
        "organisation_id": run.organisation_id,
        "dataset_id": run.dataset_id,
        "agent_id": run.agent_id,
        "case_id": case_id,
        "eval_run_id": run.id,
        "position": position,
    }


def _item(run: EvalRun, position: int, case_id: str) -> dict[str, Any]:
    own = {"id": new_id("rvw"), "reason": ReviewReason.REGRESSION, "state": ReviewState.OPEN}
    return _place(run, position, case_id) | own | {"created_at": now()}


def _record(tx: Tx, item: ReviewItem, action: str) -> None:
    audit(tx, action, item.id)
    tx.emit(item.dataset_id, action, item.id)
