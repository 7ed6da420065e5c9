"""Divides a run's cases and its calls at once among the jobs of the workers that share it."""

from dataclasses import dataclass

from sqlalchemy import func
from sqlmodel import col, select

from models.evals import EvalCase, EvalRun
from models.shares import Division, Share
from models.work import Job
from rules.progress import WorkStatus
from services.work import outbox
from services.work.transaction import Tx

FEWEST_CASES = 100
"""With fewer left, a further worker would cost more than it brings."""
FEWEST_CALLS = 8
"""At once, for each worker."""


@dataclass(frozen=True, slots=True)
class Terms:
    allowed: int
    """The calls that the job may have in flight from now on."""
    held: int
    """What the others must leave to it, since it may still be using more."""
    stored: int
    stopping: bool
    all_dealt: bool


def places_in(run: EvalRun) -> int:
    """How many workers can share it. One that fails fast needs one order, and so one worker."""
    if run.options.fail_fast or run.case_count < 2 * FEWEST_CASES:
        return 1
    return max(1, run.options.concurrency // FEWEST_CALLS)


def enter(tx: Tx, run: EvalRun, job: Job) -> list[range]:
    """Give the job a share. Answers the positions that it had under an earlier holder."""
    if share := tx.db.get(Share, job.id):
        return [range(*span) for span in share.spans]
    if not shares_of(tx, run.id):
        last = tx.db.exec(select(func.max(EvalCase.position)).where(EvalCase.eval_run_id == run.id))
        fresh = {"positions": last.one() + 1, "dealt": 0, "ending": None, "reason": None}
        tx.upsert(Division, [{"eval_run_id": run.id, **fresh}])
        outbox.offer_places(tx, job.kind, run.id, places_in(run))
    tx.add(Share(job_id=job.id, eval_run_id=run.id))
    return []


def terms_for(tx: Tx, run: EvalRun, job: Job, using: int) -> Terms | None:
    """An even part of the concurrency, as far as the others have let go of it."""
    shares = {share.job_id: share.calls for share in shares_of(tx, run.id)}
    if job.id not in shares:
        return None
    division, total = tx.db.get_one(Division, run.id), run.options.concurrency
    even = len(range(list(shares).index(job.id), total, len(shares)))
    allowed = min(even, total - sum(shares.values()) + shares[job.id])
    return Terms(
        allowed=allowed,
        held=max(allowed, using),
        stored=shares[job.id],
        stopping=division.ending is not None,
        all_dealt=division.dealt >= division.positions,
    )


def agree(tx: Tx, run: EvalRun, job: Job, using: int) -> Terms | None:
    if terms := terms_for(tx, run, job, using):
        tx.db.get_one(Share, job.id).calls = terms.held
    return terms


def deal(tx: Tx, job: Job, most: int) -> range:
    """The next positions, or none. Spans shrink towards the end, so that all finish together."""
    division, share = tx.db.get_one(Division, job.subject_id), tx.db.get_one(Share, job.id)
    left = division.positions - division.dealt
    if division.ending or not left:
        return range(0)
    size = max(left // (4 * len(shares_of(tx, job.subject_id))), share.calls // 2, FEWEST_CALLS)
    span = range(division.dealt, division.dealt + min(size, left, most))
    division.dealt, share.spans = span.stop, [*share.spans, [span.start, span.stop]]
    if left - len(span) < FEWEST_CASES <= left:
        outbox.offer_places(tx, job.kind, job.subject_id, 1)
    return span


def ask_to_stop(tx: Tx, kind: str, eval_run_id: str, ending: WorkStatus, reason: str) -> bool:
    """Whether any share is left. Each stores the cases that it has begun before the run stops."""
    if not shares_of(tx, eval_run_id):
        return False
    division = tx.db.get_one(Division, eval_run_id)
    if division.ending is None:
        division.ending, division.reason = ending, reason
        outbox.offer_places(tx, kind, eval_run_id, 1)
    return True


def shares_of(tx: Tx, eval_run_id: str) -> list[Share]:
    query = select(Share).where(Share.eval_run_id == eval_run_id)
    return list(tx.db.exec(query.order_by(col(Share.job_id))))
