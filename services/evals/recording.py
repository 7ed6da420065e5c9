"""Stores tries in batches, with the run's progress."""

import time
from dataclasses import dataclass

from sqlmodel import col, update

from models.evals import EvalRun, Try
from models.runs import Run
from rules.pairs import CONFIRMING_TRIES
from services.evals.tries import TryResult
from services.work.transaction import Tx

SECONDS_BETWEEN_EVENTS = 0.25


@dataclass(slots=True)
class Recorder:
    eval_run_id: str
    _told_at: float = 0.0

    def __call__(self, tx: Tx, results: list[TryResult]) -> None:
        tx.insert(Run, (result.new_run for result in results if result.new_run))
        latest = {(c["position"], c["side"], c["number"]): c for c in (r.columns for r in results)}
        tx.upsert(Try, list(latest.values()))
        done = [key for key, columns in latest.items() if not columns["awaits_judge"]]
        # A side's second try stands for all of its confirming tries, which were not planned.
        unplanned = CONFIRMING_TRIES * sum(number == 1 for _, _, number in done)
        progress = (
            update(EvalRun)
            .where(col(EvalRun.id) == self.eval_run_id)
            .values(
                tries_done=EvalRun.tries_done + len(done),
                tries_planned=EvalRun.tries_planned + unplanned,
            )
        )
        tx.db.connection().execute(progress)
        if done and time.monotonic() - self._told_at >= SECONDS_BETWEEN_EVENTS:
            self._told_at = time.monotonic()
            tx.emit(self.eval_run_id, "progress")
