"""A person's grade of an answer. It calls no model, and every figure follows it at once."""

from typing import NamedTuple

from sqlmodel import col, delete, select

from models.evals import EvalRun, Try
from models.reviews import HumanGrade
from rules.errors import conflict, not_found
from rules.permissions import Permission
from rules.scores import TryStatus, status_of
from services.access.audit import audit
from services.evals.review import checked_note, remark_on, reviewable_run
from services.evals.review_queries import grades_by_answer
from services.evals.summary import rescore
from services.work.transaction import Tx


class TryPlace(NamedTuple):
    eval_run_id: str
    position: int
    side: int
    number: int


def overturn(tx: Tx, place: TryPlace, passed: bool, note: str) -> Try:
    """Replace a try's grade, or decide one whose answer got none."""
    run, graded = _gradable(tx, place)
    status = TryStatus.PASSED if passed else TryStatus.FAILED
    if status is graded.status:
        advice = "Withdraw the overturning." if graded.overturned else "Confirm it instead."
        raise conflict(f"This try was graded as {status}. {advice}")
    _store(tx, run, graded, status, checked_note(note, "Say in a note why the grade is wrong."))
    _count_as(tx, graded, status)
    _record(tx, run, graded, "grade.overturned")
    return graded


def confirm(tx: Tx, place: TryPlace, note: str | None) -> Try:
    run, graded = _gradable(tx, place)
    if graded.overturned:
        raise conflict("This grade was overturned. Withdraw that first.")
    if not graded.status.decided:
        raise conflict("This try has no grade to confirm.")
    _store(tx, run, graded, graded.status, checked_note(note))
    _record(tx, run, graded, "grade.confirmed")
    return graded


def withdraw(tx: Tx, place: TryPlace) -> Try:
    """Take back an overturning or a confirmation."""
    run, graded = _gradable(tx, place)
    gone = tx.db.exec(delete(HumanGrade).where(col(HumanGrade.answer) == answer_of(graded)))
    if not gone.rowcount:
        raise conflict("No person has graded this try.")
    if graded.overturned:
        _count_as(tx, graded, None)
    _record(tx, run, graded, "grade.withdrawn")
    return graded


def answer_of(graded: Try) -> str:
    """The same for all tries that show one answer, as those of a reused baseline do."""
    return graded.run_id or f"{graded.eval_run_id}/{graded.position}/{graded.side}/{graded.number}"


def _gradable(tx: Tx, place: TryPlace) -> tuple[EvalRun, Try]:
    run = reviewable_run(tx, place.eval_run_id, Permission.EDIT)
    graded = tx.db.get(Try, tuple(place))
    if graded is None:
        raise not_found("The try")
    if graded.run_id is None and not graded.status.decided:
        raise conflict("This try has no answer to grade.")
    return run, graded


def _store(tx: Tx, run: EvalRun, graded: Try, status: TryStatus, note: str | None) -> None:
    answer = answer_of(graded)
    grade = grades_by_answer(tx, [answer]).get(answer)
    grade = grade or HumanGrade(answer=answer, **remark_on(tx, run, graded.position))
    grade.status, grade.note, grade.graded_by = status, note, tx.caller.member_id
    grade.judge_said = _judges_word(graded)
    tx.add(grade)


def _judges_word(graded: Try) -> TryStatus | None:
    """Where a plain check failed, a person's grade says nothing about the judge."""
    plain = status_of([score for score in graded.scores if not score.judged])
    judged = status_of([score for score in graded.scores if score.judged])
    return judged if judged.decided and plain is not TryStatus.FAILED else None


def _count_as(tx: Tx, graded: Try, status: TryStatus | None) -> None:
    same_answer = select(Try).where(Try.run_id == graded.run_id)
    tries = tx.db.exec(same_answer).all() if graded.run_id else [graded]
    for each in tries:
        each.overturned = status
    tx.db.flush()
    for eval_run_id in sorted({each.eval_run_id for each in tries}):
        rescore(tx, tx.db.get_one(EvalRun, eval_run_id))


def _record(tx: Tx, run: EvalRun, graded: Try, action: str) -> None:
    place = f"position {graded.position}, side {graded.side}, try {graded.number}"
    audit(tx, action, run.id, f"{place}: {graded.counted}")
    tx.emit(run.dataset_id, action, run.id)
    tx.emit(run.id, action)
