"""What Understand found, as people read it. Access is checked when it is read."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import ColumnElement, case
from sqlmodel import col, delete, func, select

from models.evals import Try
from models.gaps import SetAside, SortedAnswer, Topic
from models.runs import Run
from models.sessions import ImprovementSession
from rules.conversation import Thumb
from rules.errors import conflict, not_found
from rules.gaps import Cause
from rules.redaction import redact, redact_json
from rules.scores import Score
from services.access.audit import audit
from services.gaps.topics import require_topic, topics_by_id
from services.runs.queries import ratings_by_run, readable_runs
from services.sessions.moves import touch
from services.sessions.queries import require_session, sessions_by_id, steered
from services.work.paging import Listing
from services.work.transaction import Tx

_NOUNS = {
    Cause.AGENT_FAULT: "to fix in the agent",
    Cause.MISSING_KNOWLEDGE: "lacking knowledge",
    Cause.COVERED: "already covered by a document",
    Cause.UNCLASSIFIED: "unclassified",
    Cause.NO_PROBLEM: "without a problem",
}
_LEADS = col(SortedAnswer.id) == func.substr(SortedAnswer.card, 2)
_COVERING = select(Topic.document_id).where(Topic.id == SortedAnswer.topic_id).scalar_subquery()
_CAUSE = case((_COVERING.is_not(None), Cause.COVERED.value), else_=col(SortedAnswer.cause))
"""Missing knowledge counts as covered once a document covers its topic."""


@dataclass(frozen=True, slots=True)
class Example:
    run_id: str
    is_test_question: bool
    question: str
    answer: str
    comments: list[str]
    rating: Thumb | None
    grades: list[Score]
    cause: Cause
    why: str
    document_id: str | None


@dataclass(frozen=True, slots=True)
class SessionTopic:
    topic: Topic
    answers: int
    set_aside: bool


def counts_of(tx: Tx, ids: list[str]) -> dict[str, Counter[Cause | None]]:
    """Answers by cause. None counts those that wait for the classifier."""
    found: dict[str, Counter[Cause | None]] = {key: Counter() for key in sessions_by_id(tx, ids)}
    query = select(SortedAnswer.session_id, _CAUSE).join(Run)
    for key, cause in tx.db.exec(
        query.where(col(SortedAnswer.session_id).in_(found), readable_runs(tx))
    ):
        found[key][Cause(cause) if cause else None] += 1
    return found


def summary_of(counts: Counter[Cause | None]) -> str:
    parts = [f"{counts[cause]:,} {noun}" for cause, noun in _NOUNS.items() if counts[cause]]
    total = counts.total()
    if not parts:
        return "No answer has been sorted."
    return f"Of {total:,} answer{'s' * (total > 1)}: {', '.join(parts)}."


def list_cards(tx: Tx, session_id: str, cause: Cause | None) -> Listing[SortedAnswer]:
    """Problems first. Each card is the answer that led it, or else its first that is left."""
    leads = func.max(case((_LEADS, col(SortedAnswer.id))))
    leaders = select(func.coalesce(leads, func.min(SortedAnswer.id))).select_from(SortedAnswer)
    dealt = leaders.join(Run).where(_in(tx, session_id), col(SortedAnswer.card).is_not(None))
    query = select(SortedAnswer).where(
        col(SortedAnswer.id).in_(dealt.group_by(col(SortedAnswer.card)).correlate(None))
    )
    wanted = query if cause is None else query.where(cause.value == _CAUSE)
    return Listing(wanted, SortedAnswer.card, newest_first=False)


def examples_by_card(tx: Tx, cards: list[tuple[str, str]]) -> dict[tuple[str, str], list[Example]]:
    """For the cards of sessions that the caller was allowed to read. The leader comes first."""
    query = select(SortedAnswer, Run, _CAUSE, _COVERING).join(Run).where(readable_runs(tx))
    query = query.where(col(SortedAnswer.session_id).in_({session for session, _ in cards}))
    wanted = query.where(col(SortedAnswer.card).in_([card for _, card in cards]))
    order = ~_LEADS, col(SortedAnswer.id)
    rows = tx.db.exec(wanted.order_by(*order)).all()
    run_ids = [run.id for _, run, _, _ in rows]
    ratings, grades = ratings_by_run(tx, run_ids), _grades(tx, run_ids)
    found: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for answer, run, cause, covering in rows:
        thumbs = {rating.thumb for rating in ratings[run.id]}
        found[answer.session_id, answer.card or ""].append(
            Example(
                run.id,
                answer.is_test,
                redact(run.input),
                redact(run.output or run.error or ""),
                [redact(rating.comment) for rating in ratings[run.id] if rating.comment],
                Thumb.DOWN if Thumb.DOWN in thumbs else next(iter(thumbs), None),
                grades.get(run.id, []),
                Cause(cause),
                answer.why,
                covering or answer.document_id,
            )
        )
    return found


def topics_by_session(tx: Tx, ids: list[str]) -> dict[str, list[SessionTopic]]:
    """The topics that each session found missing, the most asked first."""
    found: dict[str, list[SessionTopic]] = {key: [] for key in sessions_by_id(tx, ids)}
    of_both = col(SortedAnswer.session_id), col(SortedAnswer.topic_id)
    query = select(*of_both, func.count()).where(of_both[0].in_(found)).group_by(*of_both)
    rows = tx.db.exec(query.order_by(func.count().desc(), of_both[1])).all()
    topics = topics_by_id(tx, [topic for _, topic, _ in rows if topic])
    put_off = select(SetAside.session_id, SetAside.topic_id).where(
        col(SetAside.session_id).in_(found)
    )
    aside = set(map(tuple, tx.db.exec(put_off)))
    for key, topic, answers in rows:
        if topic in topics:
            found[key].append(SessionTopic(topics[topic], answers, (key, topic) in aside))
    return found


def set_topic_aside(tx: Tx, session_id: str, topic_id: str, aside: bool) -> ImprovementSession:
    session, _ = steered(tx, session_id)
    if session.finished_at:
        raise conflict(f"This session is {session.status}, and can only be read.")
    if require_topic(tx, topic_id).agent_id != session.agent_id:
        raise not_found("The topic")
    same = col(SetAside.session_id) == session.id, col(SetAside.topic_id) == topic_id
    tx.db.exec(delete(SetAside).where(*same))
    tx.insert(SetAside, [{"session_id": session.id, "topic_id": topic_id}] if aside else [])
    audit(tx, "topic.set_aside" if aside else "topic.taken_up", topic_id)
    touch(tx, session, "topics")
    return session


def _in(tx: Tx, session_id: str) -> ColumnElement[bool]:
    return (col(SortedAnswer.session_id) == require_session(tx, session_id).id) & readable_runs(tx)


def _grades(tx: Tx, run_ids: list[str]) -> dict[str | None, list[Score]]:
    query = select(Try.run_id, col(Try.scores)).where(col(Try.run_id).in_(run_ids))
    return {
        run_id: [Score.model_validate(redact_json(score.stored())) for score in scores]
        for run_id, scores in tx.db.exec(query)
    }
