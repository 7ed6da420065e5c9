"""Follows a suite's eval run, and judges it by the threshold that the run began with."""

from collections import defaultdict

from sqlmodel import col, select

from models.datasets import CaseRevision
from models.evals import COUNTED_STATUS, ITS_CASE, EvalCase, EvalRun, Try
from models.suites import Suite, SuiteRun
from rules.pairs import Outcome, outcome
from rules.progress import WorkStatus
from rules.scores import TryStatus
from rules.thresholds import Drift, Judgement, SuiteOutcome, inconclusive, judge
from services.evals.lifecycle import EvalStatusChanged
from services.evals.queries import sides_of
from services.evals.review import set_regressions
from services.evals.summary import EvalRescored, pairs_of, statuses_of
from services.suites.endings import conclude, store_judgement
from services.suites.queueing import start_next
from services.work.transaction import Tx, chunks

_Tries = dict[str, list[TryStatus]]
"""By the id of the case's wording, so that a case which was edited is compared with nothing."""


def follow_eval(tx: Tx, change: EvalStatusChanged) -> None:
    evaluation = change.run
    run = tx.db.exec(select(SuiteRun).where(SuiteRun.eval_run_id == evaluation.id)).first()
    if run is None:
        return
    if evaluation.status.under_way:
        run.outcome, run.reasons, run.finished_at = None, [], None
    elif evaluation.status is WorkStatus.COMPLETED:
        _end(tx, run, _judge(tx, run, evaluation))
    else:
        why = f"Its eval run is {evaluation.status}. {evaluation.reason or ''}"
        _end(tx, run, _failed_so_far(tx, run, evaluation) or inconclusive(why.strip()))


def halt(tx: Tx, run_id: str, _: WorkStatus, reason: str) -> None:
    _end(tx, tx.db.get_one(SuiteRun, run_id), inconclusive(f"It could not start. {reason}"))


def judge_again(tx: Tx, rescored: EvalRescored) -> None:
    """Also the runs that were measured against this one. It promotes nothing and tells nobody."""
    changed = rescored.run
    query = select(SuiteRun, EvalRun).join(EvalRun).where(EvalRun.dataset_id == changed.dataset_id)
    touched = (col(EvalRun.id) == changed.id) | (col(SuiteRun.reference_id) == changed.id)
    for run, its in tx.db.exec(query.where(touched, EvalRun.status == WorkStatus.COMPLETED)).all():
        store_judgement(tx, run, _judge(tx, run, its))


def _end(tx: Tx, run: SuiteRun, judgement: Judgement) -> None:
    conclude(tx, run, judgement)
    start_next(tx, tx.db.get_one(Suite, run.suite_id), run.version)


def _judge(tx: Tx, run: SuiteRun, evaluation: EvalRun) -> Judgement:
    summary = sides_of(tx, evaluation)[-1].summary
    assert summary, "a completed run has summaries"
    tries = _tries(tx, evaluation) if run.reference_id or summary.undecided else {}
    unknown = _undecided_must_pass(tx, tries)
    if run.reference_id is None:
        return judge(run.threshold, summary, evaluation.comparison, unknown)
    before = _tries(tx, tx.db.get_one(EvalRun, run.reference_id))
    regressed, undecided = _drift(before, tries)
    _send_to_review(tx, evaluation, regressed)
    return judge(run.threshold, summary, Drift(len(regressed), undecided), unknown)


def _failed_so_far(tx: Tx, run: SuiteRun, evaluation: EvalRun) -> Judgement | None:
    """A run that could no longer pass has failed, or cancelling it would buy a second chance."""
    summary = sides_of(tx, evaluation)[-1].summary
    if evaluation.status is not WorkStatus.CANCELLED or summary is None:
        return None
    pairs = pairs_of(tx, evaluation, statuses_of(tx, evaluation), side=1)
    regressed = sum(outcome(pair) is Outcome.CONFIRMED_REGRESSION for _, pair in pairs)
    judgement = judge(run.threshold, summary, Drift(regressed, summary.undecided))
    return judgement if judgement.outcome is SuiteOutcome.FAILS else None


def _tries(tx: Tx, evaluation: EvalRun) -> _Tries:
    """Those of the side under test."""
    query = select(EvalCase.revision_id, COUNTED_STATUS).join_from(Try, EvalCase, ITS_CASE)
    tested = query.where(Try.eval_run_id == evaluation.id, Try.side == evaluation.side_count - 1)
    tries = defaultdict(list)
    for revision_id, status in tx.db.exec(tested.order_by(col(Try.number))):
        tries[revision_id].append(status)
    return tries


def _drift(before: _Tries, tries: _Tries) -> tuple[set[str], int]:
    """The cases whose every try passed then and failed now, and how many more might have."""
    worked = {case for case, statuses in before.items() if set(statuses) == {TryStatus.PASSED}}
    gone = {case for case, now in tries.items() if case in worked and TryStatus.PASSED not in now}
    confirmed = {case for case in gone if set(tries[case]) == {TryStatus.FAILED}}
    return confirmed, len(gone - confirmed)


def _send_to_review(tx: Tx, evaluation: EvalRun, regressed: set[str]) -> None:
    query = select(EvalCase.position, CaseRevision.id, CaseRevision.case_id).join(CaseRevision)
    asked = tx.db.exec(query.where(EvalCase.eval_run_id == evaluation.id))
    set_regressions(tx, evaluation, {n: case for n, wording, case in asked if wording in regressed})


def _undecided_must_pass(tx: Tx, tries: _Tries) -> int:
    undecided = (case for case, statuses in tries.items() if not statuses[0].decided)
    return sum(
        revision.content.must_pass
        for piece in chunks(undecided)
        for revision in tx.db.exec(select(CaseRevision).where(col(CaseRevision.id).in_(piece)))
    )
