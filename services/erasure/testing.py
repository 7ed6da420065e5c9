"""Takes a person's words out of datasets, eval runs and reports. Figures stay as measured."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError
from sqlmodel import col, delete, select

from models.datasets import Case, CaseRevision, Dataset
from models.evals import ITS_CASE, EvalCase, EvalRun, Exclusion, Side, Try
from models.reports import Evaluation
from models.reviews import HumanGrade, ReviewItem
from models.work import Job
from rules.cases import CaseContent
from rules.progress import WorkStatus
from rules.reports import Report
from rules.spec import Candidate, Spec
from services.datasets.editing import edit_cases, stored_cases
from services.erasure.labels import erase_labels
from services.erasure.rows import ERASED, drop, having, overwrite
from services.evals import lifecycle, regrading
from services.evals.recording import recount
from services.reports import evaluations, files
from services.suggestions.requests import abandon_eval_run
from services.work import outbox
from services.work.transaction import Tx, chunks

_INTERRUPTED = "One of its questions was erased. Resume it to go on with the others."


def erase_cases(tx: Tx, cases: list[Case], labels: set[str]) -> None:
    """They leave every version, so that no pinned suite asks them."""
    ids = [each.id for each in cases]
    revisions = having(tx, CaseRevision.id, CaseRevision.case_id, ids)
    eval_runs = _leave_out(tx, revisions)
    datasets = {each.dataset_id for each in cases}
    erase_labels(tx, labels, eval_runs, datasets)
    for dataset in having(tx, Dataset, Dataset.id, datasets):
        keys = [each.key for each in cases if each.dataset_id == dataset.id]
        edit_cases(tx, dataset, stored_cases(tx, dataset), [], remove=keys)
    _blank_reports(tx, eval_runs, cases, labels)
    blank = {"content": CaseContent(input=ERASED), "fingerprint": "", "input_key": ""}
    overwrite(tx, CaseRevision.id, revisions, until=CaseRevision.since, **blank)
    overwrite(tx, Case.id, ids, key=Case.id, source_run_id=None, applied=None)
    drop(tx, HumanGrade.case_id, ids)
    drop(tx, ReviewItem.case_id, ids)


def erase_candidates(tx: Tx, eval_runs: set[str]) -> set[str]:
    """Blank what stood against the baseline, or was tried alone. Answers its runs, to delete."""
    for run in having(tx, EvalRun, EvalRun.id, eval_runs):
        abandon_eval_run(tx, run.id)
        _interrupt(tx, run)
        run.has_gaps = False
        lifecycle.tell(tx, run, "erased")
    tried = having(tx, EvalRun.id, EvalRun.id, eval_runs, EvalRun.side_count == 1)
    changed = (col(Side.number) > 0) | col(Side.eval_run_id).in_(tried)
    for side in having(tx, Side, Side.eval_run_id, eval_runs, changed):
        spec = Spec(model=side.candidate.spec.model, instructions=ERASED)
        side.candidate, side.fingerprint = Candidate(spec=spec), ERASED
    theirs = (col(Try.side) > 0) | col(Try.eval_run_id).in_(tried)
    answers = set(filter(None, having(tx, Try.run_id, Try.eval_run_id, eval_runs, theirs)))
    blank = {"run_id": None, "scores": (), "error": None, "awaits_judge": False}
    overwrite(tx, Try.run_id, answers, documents=[], **blank)
    overwrite(tx, HumanGrade.answer, answers, note=None)
    return answers


def _leave_out(tx: Tx, revisions: list[str]) -> set[str]:
    runs = set(having(tx, EvalCase.eval_run_id, EvalCase.revision_id, revisions))
    was_asked = col(EvalCase.exclusion).is_(None)
    asked = Counter(having(tx, EvalCase.eval_run_id, EvalCase.revision_id, revisions, was_asked))
    for piece in chunks(revisions):
        erased = select(EvalCase.position).where(ITS_CASE, col(EvalCase.revision_id).in_(piece))
        tx.db.connection().execute(
            delete(Try).where(col(Try.eval_run_id).in_(runs), erased.exists())
        )
    overwrite(tx, EvalCase.revision_id, revisions, exclusion=Exclusion.ERASED, outcome=None)
    for run in having(tx, EvalRun, EvalRun.id, runs):
        run.case_count -= asked[run.id]
        recount(tx, run)
        _interrupt(tx, run)
        lifecycle.tell(tx, run, "erased")
    return runs


def _interrupt(tx: Tx, run: EvalRun) -> None:
    """A job holds its questions in memory, and would store answers to them."""
    lifecycle.forget_steps(tx, run.id)
    for kind in set(having(tx, Job.kind, Job.subject_id, [run.id])):
        outbox.withdraw(tx, kind, run.id)
        halt = regrading.halt if kind == regrading.JOB else lifecycle.halt
        halt(tx, run.id, WorkStatus.PAUSED, _INTERRUPTED)


def _blank_reports(tx: Tx, eval_runs: set[str], cases: list[Case], labels: set[str]) -> None:
    """Before the commit: if that fails, erasing again finds nothing left here."""
    datasets = having(tx, Dataset, Dataset.id, {each.dataset_id for each in cases})
    names = {each.id: each.name for each in datasets}
    erased = {(names[each.dataset_id], each.key) for each in cases}
    parents = set(filter(None, having(tx, EvalRun.parent_id, EvalRun.id, eval_runs)))
    for key in having(tx, Job.subject_id, Job.subject_id, parents, Job.kind == evaluations.JOB):
        outbox.withdraw(tx, evaluations.JOB, key)
        evaluations.set_status(tx, key, WorkStatus.PAUSED, _INTERRUPTED)
    for evaluation in having(tx, Evaluation, Evaluation.id, parents):
        evaluation.case_key = evaluation.case_key and ERASED
        evaluation.genre = ERASED if evaluation.genre in labels else evaluation.genre
        _blank_files(tx, evaluation, erased)


def _blank_files(tx: Tx, evaluation: Evaluation, erased: set[tuple[str, str]]) -> None:
    history = files.history_path(tx.store, tx.organisation_id, evaluation.id)
    last, was_deleted = (
        files.last_run_path(tx.store, tx.organisation_id, evaluation.type),
        not history.exists(),
    )
    # The last run's file outlives a clean-up of the history.
    with suppress(FileNotFoundError, ValidationError):
        report = Report.model_validate_json((last if was_deleted else history).read_bytes())
        if report.id == evaluation.id:
            files.rewrite(tx.store, tx.organisation_id, _blanked(report, erased, evaluation))
    if was_deleted:
        history.unlink(missing_ok=True)


def _blanked(report: Report, erased: set[tuple[str, str]], evaluation: Evaluation) -> Report:
    kept = [
        replace(c, id=ERASED, input=ERASED, tags=(), reasons=[], output=None, run=None)
        if (c.dataset, c.id) in erased
        else c
        for c in report.cases
    ]
    return report.model_copy(update={"cases": kept, "genre": evaluation.genre})
