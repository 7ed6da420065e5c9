"""An attempt's own split, what its improver is told, and what it came to."""

from collections.abc import Iterator, Sequence

from sqlmodel import col, func, select

from models.datasets import CaseRevision, Dataset
from models.evals import EvalRun
from models.gaps import SortedAnswer
from models.sessions import Attempt, ImprovementSession
from rules.evidence import Signal, Syllabus
from rules.gaps import Cause
from rules.grading import gradable, with_checks
from rules.sessions.attempts import Result
from rules.sessions.splits import Draw, Question, draw
from rules.sessions.transitions import Status
from rules.splits import input_key
from services.datasets.queries import each_case
from services.sessions.queries import attempts_of
from services.suggestions.estimate import Wish
from services.suggestions.evidence import Item
from services.suggestions.sources import material_in, sources_of
from services.work.transaction import Tx


def draw_for(
    tx: Tx, session: ImprovementSession, number: int, conversations: Sequence[Item]
) -> Draw:
    """A question that another case has in its history could be read there, so it counts as read."""
    dataset = tx.db.get_one(Dataset, session.dataset_id)
    questions, read = [], material_in(conversations).question_keys
    for case, revision in each_case(tx, dataset, version=session.dataset_version):
        content = with_checks(revision.content, session.grading.checks)
        read.update(input_key(turn.content) for turn in content.history if turn.role == "user")
        tag = content.tags[0] if content.tags else ""
        questions.append(Question(case.id, revision.input_key, tag, case.split, gradable(content)))
    return draw(questions, read, session.share, _accepted_before(tx, session), number)


def _accepted_before(tx: Tx, session: ImprovementSession) -> int:
    """It stands for the session in its draws, since an estimate is made before there is an id."""
    taken = col(ImprovementSession.status).in_((Status.ACCEPTED, Status.PUBLISHED))
    alike = (
        ImprovementSession.agent_id == session.agent_id,
        ImprovementSession.dataset_id == session.dataset_id,
    )
    return tx.db.exec(select(func.count()).where(taken, *alike)).one()


def new_attempt(session: ImprovementSession, number: int, drawn: Draw, note: str = "") -> Attempt:
    return Attempt(
        organisation_id=session.organisation_id,
        session_id=session.id,
        number=number,
        note=note,
        held_out=sorted(drawn.held_out),
        unread=sorted(drawn.unread),
    )


def syllabus_of(tx: Tx, session: ImprovementSession, attempt: Attempt) -> Syllabus:
    """Of earlier attempts the improver learns only verdicts and counts."""
    earlier = [result.text for result in results_of(tx, session) if result.number < attempt.number]
    return Syllabus(
        dataset_id=session.dataset_id,
        version=session.dataset_version,
        unread=frozenset(attempt.unread),
        earlier_attempts="\n".join(earlier),
    )


def wish_of(
    tx: Tx, session: ImprovementSession, attempt: Attempt, pinned: Sequence[Item] | None = None
) -> Wish:
    return Wish(
        session.agent_id,
        session.dataset_id,
        check=False,
        session_id=session.id,
        syllabus=syllabus_of(tx, session, attempt),
        pinned=_for_the_improver(tx, session) if pinned is None else pinned,
        available=session.conversations_available,
        note=attempt.note,
    )


def _for_the_improver(tx: Tx, session: ImprovementSession) -> list[Item]:
    """Good answers, and the bad ones that no other cause was found for."""
    elsewhere = (Cause.MISSING_KNOWLEDGE, Cause.COVERED, Cause.NO_PROBLEM)
    query = select(SortedAnswer.run_id).where(
        SortedAnswer.session_id == session.id, col(SortedAnswer.cause).in_(elsewhere)
    )
    explained = set(tx.db.exec(query))
    return [
        item
        for item in sources_of(tx, session.id)
        if item.run_id not in explained or item.evidence.signal is Signal.RATED_UP
    ]


def held_out_of(
    tx: Tx, session: ImprovementSession, attempt: Attempt
) -> Iterator[tuple[CaseRevision, None]]:
    held_out = set(attempt.held_out)
    dataset = tx.db.get_one(Dataset, session.dataset_id)
    cases = each_case(tx, dataset, version=session.dataset_version)
    return ((revision, None) for case, revision in cases if case.id in held_out)


def results_of(tx: Tx, session: ImprovementSession) -> list[Result]:
    return [result_of(tx, attempt) for attempt in attempts_of(tx, session) if attempt.ended]


def result_of(tx: Tx, attempt: Attempt) -> Result:
    run = tx.db.get(EvalRun, attempt.test_run_id) if attempt.test_run_id else None
    if run is None or run.comparison is None:
        return Result(attempt.number, attempt.verdict)
    counts = run.comparison
    return Result(
        attempt.number,
        attempt.verdict,
        counts.confirmed_fixes,
        counts.confirmed_regressions,
        counts.cases,
    )
