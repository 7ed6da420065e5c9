"""Training cases as evidence. Nothing here touches a held-out case."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from models.agents import Agent
from models.columns import now
from models.datasets import Case, CaseRevision, Dataset
from models.evals import COUNTED_STATUS, EvalCase, EvalKind, EvalRun, Side, Try
from models.runs import Run
from rules.cases import CaseContent, Split
from rules.checks import Contains, Equals
from rules.evidence import Signal, Syllabus, Wanted
from rules.grading import gradable, with_checks
from rules.pairs import Outcome
from rules.permissions import Permission
from rules.rates import Rate
from rules.redaction import redact
from rules.scores import Score, TryStatus
from rules.spec import Candidate, Spec
from services.access.policy import permitted_ids
from services.datasets.queries import each_case, in_version
from services.evals.planning import Plan, plan, version_side
from services.evals.review_queries import review_notes
from services.runs.prepared import prepare
from services.suggestions.evidence import MOST_PROBLEMS, WINDOW, Item, evidence_of
from services.work.transaction import Tx

ENOUGH_ANSWERS = 40
"""Training questions are asked until a dataset has this many recent answers by the draft."""

_WANTED: dict[str, Literal["answer", "words"]] = {"equals": "answer", "contains": "words"}


class Graded(NamedTuple):
    case_id: str
    dataset_id: str
    case: CaseContent
    run_id: str
    status: TryStatus
    scores: tuple[Score, ...]
    outcome: Outcome | None
    side: int
    eval_run_id: str
    revision_id: str


def graded_answers(tx: Tx, agent: Agent, spec: Spec, syllabus: Syllabus) -> list[Graded]:
    """The latest recent grade of this spec on each training case that the caller may read."""
    columns: list[Any] = [Case.id, Case.dataset_id, CaseRevision.content, Try.run_id]
    columns += [COUNTED_STATUS, Try.scores, EvalCase.outcome, Try.side, EvalRun.id, CaseRevision.id]
    same_run = col(Try.eval_run_id) == EvalRun.id
    query = (
        select(*columns)
        .select_from(EvalRun)
        .join(Side)
        .join(Try, same_run & (Try.side == Side.number) & (Try.number == 0))
        .join(
            EvalCase,
            (col(EvalCase.eval_run_id) == EvalRun.id) & (EvalCase.position == Try.position),
        )
        .join(CaseRevision, col(CaseRevision.id) == EvalCase.revision_id)
        .join(Case, col(Case.id) == CaseRevision.case_id)
        .where(
            EvalRun.agent_id == agent.id,
            EvalRun.created_at >= now() - WINDOW,
            col(EvalRun.dataset_id).in_(permitted_ids(tx, Dataset, Permission.VIEW)),
            Side.fingerprint == prepare(tx, Candidate(spec=spec)).fingerprint,
            _taught(tx, syllabus),
            COUNTED_STATUS.in_((TryStatus.PASSED, TryStatus.FAILED)),
        )
        .order_by(col(EvalRun.id), col(Try.position))
    )
    latest = {row[0]: Graded(*row) for row in tx.db.exec(query)}
    return [graded for case_id, graded in latest.items() if case_id not in syllabus.unread]


def _taught(tx: Tx, syllabus: Syllabus) -> ColumnElement[bool]:
    if syllabus.dataset_id is None:
        return (col(Case.split) == Split.TRAIN) & col(CaseRevision.until).is_(None)
    return in_version(tx.db.get_one(Dataset, syllabus.dataset_id), syllabus.version)


def failures(tx: Tx, graded: list[Graded]) -> list[Item]:
    """The failed answers, confirmed regressions first."""
    failed = [each for each in graded if each.status is TryStatus.FAILED]
    failed.sort(key=lambda each: each.outcome is not Outcome.CONFIRMED_REGRESSION)
    chosen = failed[:MOST_PROBLEMS]
    query = select(Run).where(col(Run.id).in_([each.run_id for each in chosen]))
    runs = {run.id: run for run in tx.db.exec(query)}
    notes = review_notes(tx, [each.case_id for each in chosen])
    return [_failure(each, runs[each.run_id], notes.get(each.case_id, [])) for each in chosen]


def unanswered(
    tx: Tx, dataset: Dataset, graded: list[Graded], syllabus: Syllabus
) -> list[CaseRevision]:
    """Training cases to ask first, drawn by their fingerprints and so not in the file's order."""
    answered = {each.case_id for each in graded if each.dataset_id == dataset.id}
    open_cases = (r for r in taught_cases(tx, dataset, syllabus) if r.case_id not in answered)
    return heapq.nsmallest(ENOUGH_ANSWERS - len(answered), open_cases, key=lambda r: r.input_key)


def taught_cases(tx: Tx, dataset: Dataset, syllabus: Syllabus) -> Iterator[CaseRevision]:
    split = None if syllabus.dataset_id else Split.TRAIN
    return (
        revision
        for case, revision in each_case(tx, dataset, split, syllabus.version)
        if case.id not in syllabus.unread
        and gradable(with_checks(revision.content, dataset.settings.checks))
    )


def plan_training(tx: Tx, agent: Agent, dataset: Dataset, cases: list[CaseRevision]) -> Plan:
    sides = [version_side(tx, agent, None)]
    return plan(tx, agent, dataset, EvalKind.TRAINING, sides, ((case, None) for case in cases))


def _failure(graded: Graded, run: Run, notes: list[str]) -> Item:
    feedback = [
        score.reason or f"Failed: {score.name}" for score in graded.scores if not score.passed
    ]
    if graded.outcome is Outcome.CONFIRMED_REGRESSION:
        feedback.append("The last published version answered this correctly.")
    evidence = evidence_of(
        run, Signal.FAILED_CASE, [*notes, *feedback, run.error], graded.case.reference_answer
    )
    return Item(run.id, evidence.model_copy(update={"wanted": _wanted(graded)}), graded.case_id)


def _wanted(graded: Graded) -> Wanted | None:
    """A case's own checks are scored first, and in their order."""
    checks = (each for each in graded.case.checks if each.type not in ("criterion", "retrieval"))
    for check, score in zip(checks, graded.scores, strict=False):
        if not score.passed and not score.optional and isinstance(check, Equals | Contains):
            kind = _WANTED.get(check.type)
            return kind and Wanted(kind=kind, text=redact(check.value))
    expected = graded.case.expected_tool_calls
    if expected and len(expected.calls) == 1 and not expected.calls[0].arguments:
        missed = any(score.name == "tool_calls" and not score.passed for score in graded.scores)
        return Wanted(kind="tool", text=expected.calls[0].name) if missed else None
    return None


def statistics(graded: list[Graded], syllabus: Syllabus) -> str:
    """Pass rates by tag and check, and what the draft fixed and broke."""
    groups: dict[str, list[TryStatus]] = defaultdict(list)
    for each in graded:
        for name in ("All training questions", *(f"Tag {tag}" for tag in each.case.tags)):
            groups[name].append(each.status)
        for score in each.scores:
            groups[f"Check {score.name}"].append(
                TryStatus.PASSED if score.passed else TryStatus.FAILED
            )
    lines = [f"{name}: {Rate.of(statuses).text}" for name, statuses in groups.items()]
    moved = Counter(each.outcome for each in graded if each.side)
    if moved:
        fixes, breaks = moved[Outcome.CONFIRMED_FIX], moved[Outcome.CONFIRMED_REGRESSION]
        lines.append(f"Against the last published version: {fixes} fixed, {breaks} broken")
    return redact("\n".join([syllabus.earlier_attempts, *lines]).strip())
