"""Adds up a run's tries: a summary for each side, and the comparison of two."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from sqlmodel import col, select, update

from models.datasets import Case, CaseRevision
from models.evals import COUNTED_STATUS, EvalCase, EvalRun, Side, Try
from models.runs import Run
from rules.pairs import Pair, outcome
from rules.progress import WorkStatus
from rules.results import SideSummary
from rules.scores import TryStatus
from rules.verdict import compare
from services.evals.lifecycle import set_status, tell
from services.work.transaction import Tx, chunks

_STREAMED = {"yield_per": 1000}


@dataclass(slots=True)
class _SideTotals:
    statuses: Counter[TryStatus] = field(default_factory=Counter)
    grades: Counter[tuple[str, bool]] = field(default_factory=Counter)
    latencies: list[int] = field(default_factory=list)
    cost: int = 0

    def summary(self, cases: int) -> SideSummary:
        passed, failed = self.statuses[TryStatus.PASSED], self.statuses[TryStatus.FAILED]
        return SideSummary(
            passed=passed,
            failed=failed,
            undecided=cases - passed - failed,
            cost=self.cost,
            median_latency_ms=statistics.median_low(self.latencies) if self.latencies else None,
            by_criterion={n: (self.grades[n, True], self.grades[n, False]) for n, _ in self.grades},
        )


@dataclass(frozen=True, slots=True)
class EvalRescored:
    """The figures of a run that had ended were computed again."""

    run: EvalRun


def rescore(tx: Tx, run: EvalRun) -> None:
    """Call it after changing tries. A run that is still going counts them when it ends."""
    tell(tx, run, "rescored")
    if run.status is WorkStatus.COMPLETED:
        summarise(tx, run)
        tx.announce(EvalRescored(run))


def complete(tx: Tx, eval_run_id: str) -> None:
    run = tx.db.get_one(EvalRun, eval_run_id)
    summarise(tx, run)
    set_status(tx, run, WorkStatus.COMPLETED)


def summarise(tx: Tx, run: EvalRun) -> None:
    """Compute everything from the stored tries, so that it can be done again when they change."""
    sides = tx.db.exec(select(Side).where(Side.eval_run_id == run.id)).all()
    totals = _totals(tx, run)
    for side in sides:
        side.summary = totals[side.number].summary(run.case_count)
    if len(sides) != 2:
        return
    pairs = dict(_pairs(tx, run))
    graded = select(Try.grading).where(Try.eval_run_id == run.id, col(Try.grading).is_not(None))
    run.comparison = compare(
        pairs.values(), graded_alike=len(tx.db.exec(graded.distinct()).all()) < 2
    )
    outcomes = (
        {"eval_run_id": run.id, "position": n, "outcome": outcome(p)} for n, p in pairs.items()
    )
    for piece in chunks(outcomes):
        tx.db.exec(update(EvalCase), params=piece)


def _totals(tx: Tx, run: EvalRun) -> dict[int, _SideTotals]:
    columns: list[Any] = [Try.side, Try.number, COUNTED_STATUS, Try.scores, Try.grading_cost]
    columns += [Run.cost, Run.latency_ms]
    query = select(*columns).select_from(Try).outerjoin(Run)
    totals: dict[int, _SideTotals] = defaultdict(_SideTotals)
    rows = tx.db.exec(query.where(Try.eval_run_id == run.id), execution_options=_STREAMED)
    for number, attempt, status, scores, grading_cost, cost, latency in rows:
        side = totals[number]
        side.cost += grading_cost + (cost or 0)
        if latency is not None:
            side.latencies.append(latency)
        if attempt == 0:
            side.statuses[status] += 1
            side.grades.update((score.name, score.passed) for score in scores)
    return totals


def _pairs(tx: Tx, run: EvalRun) -> Iterator[tuple[int, Pair]]:
    statuses = _statuses(tx, run)
    query = (
        select(EvalCase.position, Case.key, Case.source_run_id, col(CaseRevision.content))
        .select_from(EvalCase)
        .join(CaseRevision)
        .join(Case)
        .where(EvalCase.eval_run_id == run.id, col(EvalCase.exclusion).is_(None))
    )
    for position, key, source_run, case in tx.db.exec(query, execution_options=_STREAMED):
        baseline, candidate = (statuses.get((position, side), ()) for side in (0, 1))
        pair = Pair(
            key, baseline, candidate, case.must_pass, tags=case.tags, from_failure=bool(source_run)
        )
        yield position, pair


def _statuses(tx: Tx, run: EvalRun) -> dict[tuple[int, int], tuple[TryStatus, ...]]:
    query = select(Try.position, Try.side, COUNTED_STATUS).where(Try.eval_run_id == run.id)
    rows = tx.db.exec(query.order_by(col(Try.position), col(Try.side), col(Try.number)))
    return {
        slot: tuple(status for _, _, status in tries)
        for slot, tries in groupby(rows, lambda row: (row[0], row[1]))
    }
