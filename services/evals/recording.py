"""Stores tries in batches, with the run's progress."""

import time
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import func
from sqlmodel import col, select, update

from models.evals import EvalKind, EvalRun, Progress, Try
from models.runs import Run
from services.evals.tries import STORED, Steps, TryResult, TryState
from services.work.events import seconds_quiet
from services.work.transaction import Tx

SECONDS_BETWEEN_EVENTS = 0.25


@dataclass(slots=True)
class Recorder:
    run: EvalRun
    shared: bool = False
    """Whether other workers tell of its progress too."""
    _told_at: float = 0.0

    def __call__(self, tx: Tx, kept: list[TryResult | Steps]) -> None:
        steps = {(s.position, s.side, s.number): s for s in kept if isinstance(s, Steps)}
        tx.upsert(Progress, [{"eval_run_id": self.run.id, **asdict(s)} for s in steps.values()])
        results = [each for each in kept if isinstance(each, TryResult)]
        tx.insert(Run, (result.new_run for result in results if result.new_run))
        latest = {(r.state.position, r.state.side, r.state.number): r.state for r in results}
        tx.upsert(Try, [self._columns(state) for state in latest.values()])
        if done := [state for state in latest.values() if not state.ungraded]:
            self._advance(tx, done)

    def _columns(self, state: TryState) -> dict[str, Any]:
        own = {name: getattr(state, name) for name in STORED}
        return own | {"eval_run_id": self.run.id, "awaits_judge": state.ungraded is not None}

    def _advance(self, tx: Tx, done: list[TryState]) -> None:
        unplanned = sum(state.number >= _planned_per_side(self.run) for state in done)
        progress = update(EvalRun).values(
            tries_done=EvalRun.tries_done + len(done),
            tries_planned=EvalRun.tries_planned + unplanned,
        )
        tx.db.connection().execute(progress.where(col(EvalRun.id) == self.run.id))
        if self._is_time_to_tell(tx):
            self._told_at = time.monotonic()
            tx.emit(self.run.id, "progress")
            tx.emit(self.run.dataset_id, "eval.progress", self.run.id)

    def _is_time_to_tell(self, tx: Tx) -> bool:
        if time.monotonic() - self._told_at < SECONDS_BETWEEN_EVENTS:
            return False
        return not self.shared or seconds_quiet(tx, self.run.id) >= SECONDS_BETWEEN_EVENTS


def recount(tx: Tx, run: EvalRun) -> None:
    """Set the progress from the stored tries. Confirming tries count once they have ended."""
    planned = _planned_per_side(run)
    query = select(func.count(), func.count().filter(col(Try.number) >= planned))
    ended = query.where(Try.eval_run_id == run.id, ~col(Try.awaits_judge))
    run.tries_done, unplanned = tx.db.exec(ended).one()
    run.tries_planned = run.case_count * run.side_count * planned + unplanned


def _planned_per_side(run: EvalRun) -> int:
    return 2 if run.kind is EvalKind.STABILITY else 1
