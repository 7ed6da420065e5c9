"""Understand: sorts the pinned bad answers by their cause, once."""

from collections.abc import Sequence

from sqlmodel import col, select

from llm.helpers import classifier
from models.agents import Agent
from models.gaps import SortedAnswer
from models.sessions import Attempt, ImprovementSession
from models.spending import Purpose
from models.work import Job
from rules.evidence import Signal
from rules.gaps import Cause
from rules.money import Price
from rules.redaction import redact
from rules.spec import Spec
from rules.splits import input_key
from services.gaps.lookup import editable_bases, shelf_of
from services.sessions.attempts import syllabus_of
from services.sessions.moves import SessionMoved
from services.spending import caps
from services.spending.gateway import price_of
from services.spending.helper_calls import forget_calls
from services.spending.profiles import Model
from services.suggestions import training
from services.suggestions.estimate import Outlook
from services.suggestions.evidence import Item
from services.suggestions.sources import sources_of
from services.work import outbox
from services.work.transaction import Tx

JOB = "sort"

_WITHOUT_ASKING = {
    Signal.RATED_DOWN: (Cause.AGENT_FAULT, "A person rated it down."),
    Signal.FAILED_RUN: (Cause.AGENT_FAULT, "The run did not end with an answer."),
    Signal.FAILED_CASE: (Cause.AGENT_FAULT, "It failed its test."),
    Signal.RATED_UP: (Cause.NO_PROBLEM, "A person rated it up."),
}


def price_of_sorting(tx: Tx, outlook: Outlook, conversations: Sequence[Item]) -> Price:
    """Nothing for an agent without a knowledge base that the caller may edit."""
    agent, model = outlook.agent, outlook.model
    runs = [each.evidence for each in conversations if each.evidence.signal is Signal.RATED_DOWN]
    bases = editable_bases(tx, agent.draft)
    if not (runs and bases):
        return Price()
    price = price_of(model, classifier.workload(brief_of(agent.draft, model), runs))
    price += shelf_of(tx, agent.draft, bases).price(run.question for run in runs)
    account = caps.Account(agent.organisation_id, agent.id, Purpose.IMPROVEMENT)
    caps.require_room(tx, account, price.likely)
    return price


def brief_of(spec: Spec, model: Model) -> classifier.Brief:
    return classifier.Brief(redact(spec.instructions), model.context_tokens)


def begin_sorting(tx: Tx, session: ImprovementSession, attempt: Attempt) -> None:
    """Sorts at once what needs no classifier. Calling it again starts nothing twice."""
    answers = answers_of(tx, session.id) or _list_answers(tx, session, attempt)
    if all(answer.cause for answer in answers) and not any(answer.subject for answer in answers):
        end_sorting(tx, session)
    elif not _has_job(tx, session):
        outbox.enqueue(tx, JOB, session.id)


def take_over(tx: Tx, session: ImprovementSession) -> None:
    """Go on with sorting whose process died. Refused while a living one is on it."""
    if _has_job(tx, session):
        outbox.enqueue(tx, JOB, session.id)


def end_sorting(tx: Tx, session: ImprovementSession) -> None:
    answers = answers_of(tx, session.id)
    for answer in answers:
        answer.cause, answer.passages = answer.cause or Cause.UNCLASSIFIED, None
    _deal_cards(answers)
    forget_calls(tx, session.id)
    session.sorted = True


def stop_sorting(tx: Tx, moved: SessionMoved) -> None:
    session = moved.session
    if session.finished_at and not session.sorted:
        outbox.withdraw(tx, JOB, session.id)
        forget_calls(tx, session.id)
        for answer in answers_of(tx, session.id):
            answer.passages = None


def answers_of(tx: Tx, session_id: str) -> list[SortedAnswer]:
    query = select(SortedAnswer).where(SortedAnswer.session_id == session_id)
    return list(tx.db.exec(query.order_by(col(SortedAnswer.id))))


def _has_job(tx: Tx, session: ImprovementSession) -> bool:
    query = select(Job.id).where(Job.kind == JOB, Job.subject_id == session.id)
    return tx.db.exec(query).first() is not None


def _list_answers(tx: Tx, session: ImprovementSession, attempt: Attempt) -> list[SortedAnswer]:
    agent, classifies = tx.db.get_one(Agent, session.agent_id), editable_bases(tx, session.base)
    graded = training.graded_answers(tx, agent, session.base, syllabus_of(tx, session, attempt))
    answers = []
    for item in (*sources_of(tx, session.id), *training.failures(tx, graded)):
        signal = item.evidence.signal
        answer = SortedAnswer(
            organisation_id=session.organisation_id,
            session_id=session.id,
            run_id=item.run_id,
            is_test=signal is Signal.FAILED_CASE,
            question_key=input_key(item.evidence.question),
        )
        if not (classifies and signal is Signal.RATED_DOWN):
            answer.cause, answer.why = _WITHOUT_ASKING[signal]
        answers.append(answer)
    tx.db.add_all(answers)
    return answers


def _deal_cards(answers: list[SortedAnswer]) -> None:
    """Bad conversations share a card by topic or question. Others join their question's card."""
    leaders: dict[tuple[Cause | None, str], str] = {}
    by_question: dict[str, str] = {}
    for answer in sorted(answers, key=lambda a: (a.cause is Cause.NO_PROBLEM, a.is_test)):
        joins = answer.is_test or answer.cause is Cause.NO_PROBLEM
        if joins and answer.question_key in by_question:
            answer.card = by_question[answer.question_key]
        else:
            same = answer.cause, answer.topic_id or answer.question_key
            answer.card = leaders.setdefault(
                same, f"{answer.cause is Cause.NO_PROBLEM:d}{answer.id}"
            )
            by_question.setdefault(answer.question_key, answer.card)
