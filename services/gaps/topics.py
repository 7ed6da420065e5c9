"""Reading topics, which carry conversations and so need `runs:view`, and covering them."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, exists, func, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.gaps import Gap, Topic
from models.tallies import GapTally
from rules.errors import not_found
from rules.gaps import Subject
from services.access.audit import audit
from services.access.policy import permitted_ids, require
from services.knowledge.documents import visible_documents
from services.suggestions.queries import DECIDE, READ
from services.work.paging import Listing
from services.work.transaction import Tx

MOST_SUBJECTS = 200


@dataclass(frozen=True, slots=True)
class Facts:
    title: str
    gap_count: int
    last_seen_at: datetime


def readable_topics(tx: Tx) -> SelectOfScalar[Topic]:
    """A topic is gone with its last gap."""
    agents = permitted_ids(tx, Agent, *READ)
    has_gaps = exists().where(col(GapTally.topic_id) == Topic.id).correlate(Topic)
    return select(Topic).where(col(Topic.agent_id).in_(agents), has_gaps)


def topics_by_id(tx: Tx, ids: list[str]) -> dict[str, Topic]:
    return {row.id: row for row in tx.db.exec(readable_topics(tx).where(col(Topic.id).in_(ids)))}


def require_topic(tx: Tx, topic_id: str) -> Topic:
    if topic := topics_by_id(tx, [topic_id]).get(topic_id):
        return topic
    raise not_found("The topic")


def list_topics(tx: Tx, agent_id: str, covered: bool | None = None) -> Listing[Topic]:
    require(tx, Agent, agent_id, *READ)
    query = readable_topics(tx).where(Topic.agent_id == agent_id)
    if covered is not None:
        is_open = col(Topic.document_id).is_(None)
        query = query.where(~is_open if covered else is_open)
    return Listing(query, Topic.id)


def list_gaps(tx: Tx, topic_id: str) -> Listing[Gap]:
    query = select(Gap).where(Gap.topic_id == require_topic(tx, topic_id).id)
    return Listing(query, Gap.id, tally=select(GapTally.count).where(GapTally.topic_id == topic_id))


def facts_of(tx: Tx, ids: list[str]) -> dict[str, Facts]:
    """For topics that the caller was allowed to read."""
    own = col(Gap.topic_id) == GapTally.topic_id
    title = select(Gap.subject).where(own).order_by(col(Gap.id)).limit(1).scalar_subquery()
    last = select(func.max(Gap.created_at)).where(own).scalar_subquery()
    query = select(GapTally.topic_id, title, GapTally.count, last)
    rows = tx.db.exec(query.where(col(GapTally.topic_id).in_(ids)))
    return {topic: Facts(title, count, last) for topic, title, count, last in rows}


def subjects_of(tx: Tx, topic_id: str) -> list[Subject]:
    query = select(Gap.subject, Gap.question_key).where(Gap.topic_id == topic_id)
    return [Subject(*row) for row in tx.db.exec(query.order_by(col(Gap.id)).limit(MOST_SUBJECTS))]


def cover_topic(tx: Tx, topic_id: str, document_id: str | None) -> Topic:
    """Say which document has what was lacking. None opens the topic again."""
    topic = require_topic(tx, topic_id)
    require(tx, Agent, topic.agent_id, *DECIDE)
    if document_id is not None and not visible_documents(tx, [document_id]):
        raise not_found("The document")
    topic.document_id = document_id
    audit(tx, "topic.covered" if document_id else "topic.opened", topic.id)
    tx.emit(topic.agent_id, "topic.changed", topic.id)
    return topic
