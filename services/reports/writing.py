"""Puts an evaluation's report together, and the job that writes it."""

from collections.abc import Iterator
from typing import Any

from sqlmodel import col, select

from models.columns import now
from models.datasets import Case, CaseRevision, Dataset
from models.evals import ITS_CASE, EvalCase, EvalRun, Try
from models.reports import Evaluation
from models.runs import Run
from rules.money import to_usd
from rules.progress import WorkStatus
from rules.reports import (
    Report,
    ReportCase,
    Totals,
    case_status,
    count_cases,
    reasons_for,
)
from rules.results import pooled
from services.evals.job import answering
from services.evals.queries import sides_of
from services.reports import files
from services.reports.evaluations import runs_of, set_status
from services.spending.ledger import cost_of
from services.work.execution import Work
from services.work.transaction import Tx


async def write_report(work: Work) -> None:
    answerer = answering.get()
    children = answerer.started, answerer.most_running
    evaluation, totals, report = await work.read(_conclude, work.subject_id, *children)
    await work.finish(_complete, evaluation.id, totals, report)


def report_of(tx: Tx, evaluation: Evaluation, totals: Totals) -> Report:
    runs = runs_of(tx, evaluation.id)
    return _report(evaluation, totals, runs, [case for run in runs for case in _cases(tx, run)])


def _conclude(
    tx: Tx, evaluation_id: str, children: int, most_running: int
) -> tuple[Evaluation, Totals, Report]:
    evaluation, runs = tx.db.get_one(Evaluation, evaluation_id), runs_of(tx, evaluation_id)
    cases = [case for run in runs for case in _cases(tx, run)]
    summaries = (sides_of(tx, run)[0].summary for run in runs)
    totals = Totals(
        **count_cases(cases),
        skipped=sum(run.case_count for run in runs) - len(cases),
        retrieval=pooled([each.retrieval for each in summaries if each and each.retrieval]),
        cost_usd=float(to_usd(sum(cost_of(tx, [run.id for run in runs]).values()))),
        scheduled_children=children,
        max_running_children=most_running,
        wall_duration_ms=round((now() - evaluation.began_at).total_seconds() * 1000),
    )
    return evaluation, totals, _report(evaluation, totals, runs, cases)


def _complete(tx: Tx, evaluation_id: str, totals: Totals, report: Report) -> None:
    """The file is written under the lease, so that no erasure comes between reading and writing."""
    evaluation = tx.db.get_one(Evaluation, evaluation_id)
    if evaluation.writes_report:
        files.write(tx.store, evaluation.organisation_id, report)
    evaluation.totals = totals
    evaluation.has_report |= evaluation.writes_report
    set_status(tx, evaluation.id, WorkStatus.COMPLETED)


def _report(
    evaluation: Evaluation, totals: Totals, runs: list[EvalRun], cases: list[ReportCase]
) -> Report:
    return Report(
        **dict(totals),
        id=evaluation.id,
        type=evaluation.type,
        scope=evaluation.scope,
        genre=evaluation.genre,
        created_at=evaluation.created_at,
        pass_rate=totals.rate.text,
        recall=totals.retrieval.recall if totals.retrieval else None,
        eval_runs=[run.id for run in runs],
        cases=cases,
    )


def _cases(tx: Tx, run: EvalRun) -> Iterator[ReportCase]:
    dataset = tx.db.get_one(Dataset, run.dataset_id).name
    columns: list[Any] = [Case.key, CaseRevision.content, Run.output, Try.status, Try.overturned]
    columns += [Try.scores, Try.error, Try.duration_ms, Try.documents, Try.run_id]
    columns += [Try.intended_calls, Try.unrecorded_calls]
    query = select(*columns).join_from(Try, EvalCase, ITS_CASE).join(CaseRevision).join(Case)
    query = query.outerjoin(Run, col(Run.id) == Try.run_id).where(Try.eval_run_id == run.id)
    for row in tx.db.exec(query.order_by(col(Try.position)).execution_options(yield_per=1000)):
        yield _case(dataset, row)


def _case(dataset: str, row: Any) -> ReportCase:
    # Where a person has graded, the judge's doubts and reasons no longer count.
    status, scores = (row.overturned, ()) if row.overturned else (row.status, row.scores)
    return ReportCase(
        id=row.key,
        dataset=dataset,
        input=row.content.input,
        status=case_status(status, scores),
        duration_ms=row.duration_ms,
        tags=row.content.tags,
        reasons=reasons_for(status, scores, row.error),
        output=row.output,
        documents=row.documents,
        run=row.run_id,
        intended_calls=row.intended_calls,
        unrecorded_calls=row.unrecorded_calls,
    )
