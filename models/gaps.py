"""What agents lacked, by topic, the drafts that would fill it, and how sessions came upon it."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import SQLModel

from models.columns import Record, choice, data, identifier, reference, text, value
from rules.comparison import Comparison
from rules.gaps import Cause
from rules.progress import WorkStatus

Passages = list[list[str]]
"""Pairs of a document's id and a text from it."""


class Topic(Record, table=True):
    """It holds no text: its oldest gap names it."""

    __tablename__ = "knowledge_topic"
    __table_args__ = (Index(None, "agent_id", "id"),)

    id: str = identifier("top")
    agent_id: str = reference("agent")
    document_id: str | None = reference("document", default=None, ondelete="SET NULL", index=True)
    """The document that covers it."""


class GapKind(StrEnum):
    SEARCH = "search"
    ANSWER = "answer"


class Gap(Record, table=True):
    """A run has at most one, and `created_at` is the run's."""

    __tablename__ = "knowledge_gap"
    __table_args__ = (Index(None, "topic_id", "id"), Index(None, "topic_id", "created_at"))

    id: str = identifier("gap")
    topic_id: str = reference("knowledge_topic")
    run_id: str = reference("run", unique=True, ondelete="CASCADE")
    kind: GapKind = choice(GapKind)
    subject: str = text()
    question: str = text()
    question_key: str
    vector: bytes | None = None


class KnowledgeDraft(Record, table=True):
    """A topic has one, which is written anew in place. Its sources are all that it ever read."""

    __tablename__ = "knowledge_draft"

    id: str = identifier("kdr")
    topic_id: str = reference("knowledge_topic", unique=True)
    base_id: str = reference("knowledge_base", ondelete="CASCADE")
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    model: str = text(default="")
    title: str = text(default="")
    asked: list[str] = data(default_factory=list)
    """The runs that its latest writing reads."""
    passages: dict[str, Passages] = data(default_factory=dict)
    """What was looked up for each of them, while it is being written."""
    body: str = text(default="")
    revision: int = 0
    edited: bool = False
    source_documents: list[str] = data(default_factory=list)
    written_at: datetime | None = None
    document_id: str | None = reference("document", default=None, ondelete="SET NULL")
    """What it was added as."""


class SortedAnswer(Record, table=True):
    __tablename__ = "sorted_answer"

    id: str = identifier("srt")
    session_id: str = reference("improvement_session", index=True)
    run_id: str = reference("run", index=True, ondelete="CASCADE")
    is_test: bool
    question_key: str
    cause: Cause | None = choice(Cause, default=None)
    """None while it waits for the classifier."""
    why: str = text(default="")
    subject: str = text(default="")
    passages: Passages | None = data(default=None)
    """What was looked up for it, until it is sorted."""
    topic_id: str | None = reference("knowledge_topic", default=None)
    document_id: str | None = reference("document", default=None, ondelete="SET NULL")
    card: str | None = None
    """Its card, in their order: 0 for a problem and 1 for none, then the id of its leader."""


class SetAside(SQLModel, table=True):
    __tablename__ = "topic_set_aside"

    session_id: str = reference("improvement_session", primary_key=True)
    topic_id: str = reference("knowledge_topic", primary_key=True)


class CheckLevel(StrEnum):
    CONTEXT = "context"
    SEARCH = "search"


class KnowledgeCheck(Record, table=True):
    __tablename__ = "knowledge_check"

    id: str = identifier("dck")
    session_id: str = reference("improvement_session", index=True)
    attempt: int
    draft_id: str = reference("knowledge_draft", index=True, ondelete="CASCADE")
    level: CheckLevel = choice(CheckLevel)
    name: str = text(default="")
    """What the draft is called in the candidate. No stored document can have this name."""
    requested_by: str = reference("member")
    eval_run_id: str | None = reference("eval_run", default=None)
    status: WorkStatus = choice(WorkStatus, default=WorkStatus.QUEUED)
    reason: str | None = text(default=None)
    voided: bool = False
    comparison: Comparison | None = value(Comparison, default=None)
    fixes_without_draft: int = 0
