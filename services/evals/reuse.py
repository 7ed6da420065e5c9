"""First tries that a recent, identical side can supply to a baseline."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import insert, literal, true
from sqlalchemy.orm import aliased
from sqlmodel import col, or_, select

from models.columns import now
from models.evals import COUNTED_STATUS, ITS_CASE, EvalCase, EvalRun, Side, Try
from rules.progress import WorkStatus
from rules.results import Grading
from rules.scores import TryStatus
from services.evals.tries import STORED
from services.work.transaction import Tx

MAX_AGE = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Source:
    eval_run_id: str
    side: int
    grader: str | None

    def narrow(self, query: Any) -> Any:
        """To its decided first tries. A copy is not copied again, or it would never grow old."""
        return query.join_from(Try, EvalCase, ITS_CASE).where(
            Try.eval_run_id == self.eval_run_id,
            Try.side == self.side,
            Try.number == 0,
            ~col(Try.reused),
            COUNTED_STATUS.in_((TryStatus.PASSED, TryStatus.FAILED)),
            or_(col(Try.grading).is_(None), Try.grading == self.grader),
        )


def find_sources(
    tx: Tx, dataset_id: str, fingerprint: str, grading: Grading, grader: str | None
) -> dict[Source, set[str]]:
    """The latest few sides that answered alike, each with the case wordings that it can supply."""
    query = select(EvalRun, Side.number).join(Side).order_by(col(EvalRun.id).desc())
    alike = query.where(
        EvalRun.dataset_id == dataset_id,
        EvalRun.status == WorkStatus.COMPLETED,
        EvalRun.created_at > now() - MAX_AGE,
        Side.fingerprint == fingerprint,
    )
    found = tx.db.exec(alike.limit(20)).all()
    sources = (Source(run.id, side, grader) for run, side in found if run.grading == grading)
    return {s: set(tx.db.exec(s.narrow(select(EvalCase.revision_id)))) for s in sources}


def copy_tries(tx: Tx, source: Source, run: EvalRun) -> None:
    """Give the run's baseline the source's answers to the wordings that both ask."""
    mine = aliased(EvalCase)
    given = {"eval_run_id": literal(run.id), "position": mine.position, "side": literal(0)}
    names = (*STORED, "overturned", "awaits_judge")
    columns = {name: getattr(Try, name) for name in names} | given | {"reused": true()}
    query = source.narrow(select(*columns.values()))
    query = query.join(mine, col(mine.revision_id) == EvalCase.revision_id)
    query = query.where(mine.eval_run_id == run.id, col(mine.exclusion).is_(None))
    tx.db.connection().execute(insert(Try).from_select(list(columns), query))
