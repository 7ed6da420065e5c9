"""Adds up a run's tries: a summary for each side, and each side against the baseline."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from sqlmodel import col, select, update

from models.datasets import Case, CaseRevision, Dataset
from models.evals import COUNTED_STATUS, ITS_CASE, EvalCase, EvalKind, EvalRun, Side, Try
from models.runs import Run
from rules.pairs import Pair, first_tries_differ, outcome
from rules.progress import WorkStatus
from rules.results import SideSummary, Stability, retrieval_summary, retrieval_values
from rules.scores import TryStatus
from rules.verdict import compare
from services.datasets.queries import keep_working_share
from services.evals.lifecycle import EvalStatusChanged, set_status, tell
from services.evals.queries import sides_of
from services.work.transaction import Tx, chunks

_STREAMED = {"yield_per": 1000}

Statuses = dict[tuple[int, int], tuple[TryStatus, ...]]
"""The tries of each position and side, in order."""


@dataclass(frozen=True, slots=True)
class EvalRescored:
    """The figures of a run that had ended were computed again."""

    run: EvalRun


def complete(tx: Tx, eval_run_id: str, reason: str | None) -> None:
    run = tx.db.get_one(EvalRun, eval_run_id)
    summarise(tx, run)
    set_status(tx, run, WorkStatus.COMPLETED, reason)


def rescore(tx: Tx, run: EvalRun) -> None:
    """Call it after changing tries. A run that is still going counts them when it ends."""
    tell(tx, run, "rescored")
    if run.status is WorkStatus.COMPLETED:
        summarise(tx, run)
        tx.announce(EvalRescored(run))


def summarise_if_cancelled(tx: Tx, change: EvalStatusChanged) -> None:
    """What it never asked counts as undecided. Stopping at will proves nothing: no verdict."""
    if change.run.status is WorkStatus.CANCELLED:
        _summarise_sides(tx, change.run)


def summarise(tx: Tx, run: EvalRun) -> None:
    """Compute everything from the stored tries, so that it can be done again when they change."""
    baseline, *others = _summarise_sides(tx, run)
    run.has_gaps = any(side.summary and side.summary.undecided for side in (baseline, *others))
    if run.kind is EvalKind.STABILITY:
        run.stability = _stability(tx, run)
        run.has_gaps = run.stability.undecided > 0
    elif others:
        _compare(tx, run, others)


@dataclass(slots=True)
class _Totals:
    statuses: Counter[TryStatus] = field(default_factory=Counter)
    grades: Counter[tuple[str, bool]] = field(default_factory=Counter)
    sums: Counter[str] = field(default_factory=Counter)
    latencies: list[int] = field(default_factory=list)
    answer_costs: list[int] = field(default_factory=list)
    searches: list[dict[str, float | None]] = field(default_factory=list)

    def add(self, row: Any) -> None:
        self.sums["cost"] += row.cost + row.grading_cost
        self.sums["reused"] += row.reused
        self.sums["intended_calls"] += row.intended_calls
        self.sums["unrecorded_calls"] += row.unrecorded_calls
        if row.latency_ms is not None:
            self.latencies.append(row.latency_ms)
        if row.number == 0:
            self.answer_costs += [] if row.latency_ms is None else [row.cost]
            self.statuses[row.counted] += 1
            self.grades.update((score.name, score.passed) for score in row.scores)
            if values := retrieval_values(row.scores):
                self.searches.append(values)

    def summary(self, cases: int, failed_must_pass: tuple[str, ...]) -> SideSummary:
        passed, failed = self.statuses[TryStatus.PASSED], self.statuses[TryStatus.FAILED]
        return SideSummary(
            **self.sums,
            passed=passed,
            failed=failed,
            undecided=cases - passed - failed,
            median_latency_ms=statistics.median_low(self.latencies) if self.latencies else None,
            answer_cost=round(statistics.fmean(self.answer_costs)) if self.answer_costs else None,
            by_criterion={n: (self.grades[n, True], self.grades[n, False]) for n, _ in self.grades},
            failed_must_pass=failed_must_pass,
            retrieval=retrieval_summary(self.searches),
        )


def _summarise_sides(tx: Tx, run: EvalRun) -> list[Side]:
    columns: list[Any] = [Try.side, Try.number, COUNTED_STATUS.label("counted"), Try.scores]
    columns += [Try.cost, Try.grading_cost, Try.latency_ms, Try.reused]
    columns += [Try.intended_calls, Try.unrecorded_calls]
    query = select(*columns).where(Try.eval_run_id == run.id).order_by(col(Try.position))
    totals: dict[int, _Totals] = defaultdict(_Totals)
    for row in tx.db.exec(query, execution_options=_STREAMED):
        totals[row.side].add(row)
    found = sides_of(tx, run)
    for side in found:
        side.summary = totals[side.number].summary(run.case_count, _failed_must_pass(tx, side))
    return found


def _failed_must_pass(tx: Tx, side: Side) -> tuple[str, ...]:
    query = select(Case.key, col(CaseRevision.content)).join_from(Try, EvalCase, ITS_CASE)
    query = query.join(CaseRevision).join(Case).order_by(col(Try.position))
    first = (Try.eval_run_id == side.eval_run_id, Try.side == side.number, Try.number == 0)
    failed = query.where(*first, COUNTED_STATUS.in_([TryStatus.FAILED]))
    return tuple(
        key for key, case in tx.db.exec(failed, execution_options=_STREAMED) if case.must_pass
    )


def _compare(tx: Tx, run: EvalRun, candidates: list[Side]) -> None:
    statuses = statuses_of(tx, run)
    graded = select(Try.grading).where(Try.eval_run_id == run.id, col(Try.grading).is_not(None))
    alike = len(tx.db.exec(graded.distinct()).all()) < 2
    share = keep_working_share(tx, tx.db.get_one(Dataset, run.dataset_id))
    for side in candidates:
        pairs = dict(pairs_of(tx, run, statuses, side.number))
        side.comparison = compare(pairs.values(), graded_alike=alike, keep_working_share=share)
        run.has_gaps |= side.comparison.undecided > 0
    if len(candidates) == 1:
        run.comparison = candidates[0].comparison
        rows = (
            {"eval_run_id": run.id, "position": n, "outcome": outcome(p)} for n, p in pairs.items()
        )
        for piece in chunks(rows):
            tx.db.exec(update(EvalCase), params=piece)


def pairs_of(tx: Tx, run: EvalRun, statuses: Statuses, side: int) -> Iterator[tuple[int, Pair]]:
    query = select(EvalCase.position, Case, col(CaseRevision.content)).select_from(EvalCase)
    query = query.join(CaseRevision).join(Case).order_by(col(EvalCase.position))
    asked = query.where(EvalCase.eval_run_id == run.id, col(EvalCase.exclusion).is_(None))
    for position, case, content in tx.db.exec(asked, execution_options=_STREAMED):
        pair = Pair(
            case.key,
            baseline=statuses.get((position, 0), ()),
            candidate=statuses.get((position, side), ()),
            must_pass=content.must_pass,
            tags=content.tags,
            keep_working=case.keep_working,
            reviewed=case.reviewed,
            from_failure=bool(case.source_run_id) and not case.keep_working,
        )
        yield position, pair


def statuses_of(tx: Tx, run: EvalRun) -> Statuses:
    query = select(Try.position, Try.side, COUNTED_STATUS).where(Try.eval_run_id == run.id)
    rows = tx.db.exec(query.order_by(col(Try.position), col(Try.side), col(Try.number)))
    return {
        slot: tuple(status for _, _, status in tries)
        for slot, tries in groupby(rows, lambda row: (row[0], row[1]))
    }


def _stability(tx: Tx, run: EvalRun) -> Stability:
    query = select(Case.key, COUNTED_STATUS, Run.output).join_from(Try, EvalCase, ITS_CASE)
    query = query.join(CaseRevision).join(Case).outerjoin(Run, col(Run.id) == Try.run_id)
    ordered = query.where(Try.eval_run_id == run.id).order_by(col(Try.position))
    decided, reworded, unsteady = 0, 0, []
    for key, rows in groupby(tx.db.exec(ordered, execution_options=_STREAMED), lambda row: row[0]):
        _, statuses, outputs = zip(*rows, strict=True)
        if len(statuses) == 2 and all(status.decided for status in statuses):
            decided += 1
            reworded += len({(output or "").strip() for output in outputs}) > 1
            unsteady += [key] if first_tries_differ(*statuses) else []
    return Stability(
        cases=run.case_count,
        undecided=run.case_count - decided,
        answers_changed=reworded,
        unsteady=tuple(unsteady),
    )
