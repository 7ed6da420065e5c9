"""The job in which the classifier sorts a session's rated-down conversations."""

from dataclasses import dataclass

from llm.helpers import Ask, classifier
from llm.helpers.structured import UnusableReply
from models.agents import Agent
from models.datasets import Dataset
from models.gaps import GapKind, Passages, SortedAnswer
from models.knowledge import Document
from models.runs import Run
from models.sessions import ImprovementSession
from models.spending import Purpose
from rules.errors import Refusal
from rules.evidence import Evidence
from rules.gaps import Cause
from rules.progress import WorkStatus
from rules.redaction import redact
from rules.sessions.transitions import WORKING, Move, Reason, Status
from services.access.policy import require
from services.gaps import grouping
from services.gaps.lookup import Shelf, editable_bases, look_up, shelf_of
from services.sessions import pins
from services.sessions.moves import move
from services.sessions.progress import advance
from services.sessions.understand import answers_of, brief_of, end_sorting
from services.spending.caps import Account
from services.spending.helper_calls import helper_session
from services.spending.profiles import Model, load_model
from services.suggestions.queries import IMPROVE
from services.suggestions.sources import sources_of
from services.work.execution import Halt, Work
from services.work.transaction import Tx

_WAS_THERE = "A document already had the answer, and the agent did not give it."


@dataclass(frozen=True, slots=True)
class _Task:
    account: Account
    model: Model
    brief: classifier.Brief
    shelf: Shelf
    runs: dict[str, Evidence]


async def sort_answers(work: Work) -> None:
    """Whatever goes wrong with a model, the rest is sorted and the session halts."""
    session = await work.write(_begin, work.subject_id)
    try:
        problems = await _classify_all(work, await work.read(_task_of, session))
    except (Halt, Refusal) as error:
        problems = [str(error)]
    lacks = await grouping.with_vectors(await work.read(_lacks, session))
    await work.finish(_finish, session.id, lacks, next(filter(None, problems), None))


def halt(tx: Tx, session_id: str, _: WorkStatus, reason: str) -> None:
    session = tx.db.get_one(ImprovementSession, session_id)
    if session.status not in WORKING:
        return
    if pins.actor_may_go_on(tx, session):
        move(tx, session, Move.FAIL, Reason.STEP_FAILED, reason)
    else:
        move(tx, session, Move.LOSE_RIGHTS, Reason.RIGHTS_LOST)


def _begin(tx: Tx, session_id: str) -> ImprovementSession:
    session = tx.db.get_one(ImprovementSession, session_id)
    require(tx, Agent, session.agent_id, *IMPROVE)
    if session.status is Status.QUEUED:
        move(tx, session, Move.BEGIN)
    return session


def _task_of(tx: Tx, session: ImprovementSession) -> _Task:
    spec, settings = session.base, tx.db.get_one(Dataset, session.dataset_id).settings
    model = load_model(tx, settings.improver_model or spec.model)
    return _Task(
        Account(tx.organisation_id, session.agent_id, Purpose.IMPROVEMENT, session.id, session.id),
        model,
        brief_of(spec, model),
        shelf_of(tx, spec, editable_bases(tx, spec)),
        {item.run_id: item.evidence for item in sources_of(tx, session.id)},
    )


async def _classify_all(work: Work, task: _Task) -> list[str | None]:
    def waiting(tx: Tx) -> list[SortedAnswer]:
        return [a for a in answers_of(tx, work.subject_id) if not a.cause and a.run_id in task.runs]

    unread = (answer for answer in await work.read(waiting) if answer.passages is None)
    questions = {answer.id: task.runs[answer.run_id].question for answer in unread}
    await look_up(work, task.account, task.shelf, questions, _keep_passages)
    answers = await work.read(waiting)
    async with helper_session(work, task.account, task.model) as ask:
        return await work.together(_classify(work, ask, task, answer) for answer in answers)


def _keep_passages(tx: Tx, found: list[tuple[str, Passages]]) -> None:
    for answer_id, passages in found:
        if answer := tx.db.get(SortedAnswer, answer_id):
            answer.passages = passages


async def _classify(work: Work, ask: Ask, task: _Task, answer: SortedAnswer) -> str | None:
    """Answers what went wrong, if anything did."""
    texts = [text for _, text in answer.passages or ()]
    try:
        found = await classifier.classify(ask, task.brief, task.runs[answer.run_id], texts)
    except UnusableReply as problem:
        return f"The classifier's reply {problem}."
    except (Halt, Refusal) as error:
        return str(error)
    await work.write(_note, answer.id, found)
    return None


def _note(tx: Tx, answer_id: str, found: classifier.Diagnosis) -> None:
    """A document that is newer than the answer covers it. An older one was the agent's to find."""
    answer = tx.db.get(SortedAnswer, answer_id)
    if answer is None:
        return
    answer.cause, answer.why = found.cause, redact(found.why)
    cited = "" if found.passage is None else (answer.passages or [])[found.passage][0]
    if document := tx.db.get(Document, cited):
        answer.document_id, answer.cause = document.id, Cause.COVERED
        if document.updated_at < tx.db.get_one(Run, answer.run_id).created_at:
            answer.cause, answer.why = Cause.AGENT_FAULT, _WAS_THERE
    elif found.cause is Cause.MISSING_KNOWLEDGE:
        answer.subject = redact(found.subject)
    tx.emit(answer.session_id, "sorting")


def _lacks(tx: Tx, session: ImprovementSession) -> list[grouping.Lack]:
    by_meaning = grouping.uses_embeddings(tx, session.organisation_id, session.base.knowledge)
    return [
        grouping.lack_in(tx.db.get_one(Run, each.run_id), GapKind.ANSWER, each.subject, by_meaning)
        for each in answers_of(tx, session.id)
        if each.cause is Cause.MISSING_KNOWLEDGE
    ]


def _finish(tx: Tx, session_id: str, lacks: list[grouping.Lack], problem: str | None) -> None:
    session = tx.db.get_one(ImprovementSession, session_id)
    answers = answers_of(tx, session.id)
    missing = {a.run_id: a for a in answers if a.cause is Cause.MISSING_KNOWLEDGE}
    topics = grouping.place(tx, session.agent_id, [x for x in lacks if x.run_id in missing])
    for run_id, answer in missing.items():
        answer.topic_id, answer.subject = topics.get(run_id), ""
    if problem and (left := sum(not answer.cause for answer in answers)):
        session.sorting_problem = f"Left unclassified: {left:,}. {redact(problem)}"
    end_sorting(tx, session)
    advance(tx, session)
