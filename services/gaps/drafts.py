"""Reading a knowledge draft, and what a person decides about it."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from models.agents import Agent
from models.gaps import KnowledgeDraft, Topic
from models.knowledge import Document, KnowledgeBase
from rules.documents.upload import read_upload
from rules.errors import conflict, invalid, not_found
from rules.gaps import file_stem, placeholders
from rules.permissions import Permission
from rules.values import storable
from services.access.audit import audit
from services.access.policy import permitted_ids, require
from services.gaps.lookup import filters_of
from services.gaps.topics import cover_topic, readable_topics
from services.knowledge.changes import MaterialDeleting
from services.knowledge.documents import add_document
from services.spending.helper_calls import forget_calls
from services.suggestions.queries import DECIDE
from services.suggestions.sources import record_sources
from services.work import outbox
from services.work.transaction import Tx

JOB = "knowledge_draft"
MAX_CHARACTERS = 100_000


@dataclass(frozen=True, slots=True)
class KnowledgeDraftChanged:
    """Its text is no longer what it was."""

    draft: KnowledgeDraft


@dataclass(frozen=True, slots=True)
class Standing:
    stale: bool
    sources: list[str]
    """Those of its source documents that still exist."""


def drafts_by_id(tx: Tx, ids: list[str]) -> dict[str, KnowledgeDraft]:
    return {draft.id: draft for draft in _readable(tx, col(KnowledgeDraft.id).in_(ids))}


def drafts_by_topic(tx: Tx, ids: list[str]) -> dict[str, KnowledgeDraft]:
    return {draft.topic_id: draft for draft in _readable(tx, col(KnowledgeDraft.topic_id).in_(ids))}


def require_draft(tx: Tx, draft_id: str) -> KnowledgeDraft:
    if draft := drafts_by_id(tx, [draft_id]).get(draft_id):
        return draft
    raise not_found("The knowledge draft")


def standing_of(tx: Tx, ids: list[str]) -> dict[str, Standing]:
    drafts = drafts_by_id(tx, ids).values()
    newest = select(Document.base_id, func.max(Document.updated_at)).group_by(col(Document.base_id))
    bases = col(Document.base_id).in_({draft.base_id for draft in drafts})
    last_added = dict(tx.db.exec(newest.where(bases)).all())
    cited = col(Document.id).in_({each for draft in drafts for each in draft.source_documents})
    surviving = set(tx.db.exec(select(Document.id).where(cited)))

    def standing(draft: KnowledgeDraft) -> Standing:
        last, written = last_added.get(draft.base_id), draft.written_at
        stale = bool(last and written and last > written and not draft.document_id)
        return Standing(stale, [each for each in draft.source_documents if each in surviving])

    return {draft.id: standing(draft) for draft in drafts}


def name_of(draft: KnowledgeDraft) -> str:
    return f"{file_stem(draft.title)}.md"


def require_text(draft: KnowledgeDraft) -> None:
    if draft.document_id:
        raise conflict("This draft has been added. Change the document in its place.")
    if draft.status.under_way or not draft.body:
        raise conflict("This draft is not written yet.")


def edit_draft(tx: Tx, draft_id: str, revision: int, text: str) -> KnowledgeDraft:
    draft, agent = _decidable(tx, draft_id, revision)
    if not text.strip() or len(text) > MAX_CHARACTERS:
        raise invalid(f"A draft has 1 to {MAX_CHARACTERS:,} characters.", "text")
    if text != draft.body:
        set_text(tx, draft, storable(text), edited=True)
        audit(tx, "knowledge_draft.edited", draft.id)
        tx.emit(agent.id, "knowledge_draft.edited", draft.id)
    return draft


def add_draft(tx: Tx, draft_id: str, revision: int, name: str | None = None) -> KnowledgeDraft:
    """It gets the metadata that the agent's search filters on, or it would never be found."""
    draft, agent = _decidable(tx, draft_id, revision)
    if (left := placeholders(draft.body)) and not draft.edited:
        raise invalid(f"Fill in what the draft lacks first, such as {left[0]}.")
    upload = read_upload(name or name_of(draft), draft.body.encode())
    draft.document_id = add_document(tx, draft.base_id, upload, filters_of(agent.draft)).id
    cover_topic(tx, draft.topic_id, draft.document_id)
    audit(tx, "knowledge_draft.added", draft.id)
    tx.emit(agent.id, "knowledge_draft.added", draft.id)
    return draft


def set_text(tx: Tx, draft: KnowledgeDraft, text: str, edited: bool) -> None:
    draft.body, draft.edited = text, edited
    draft.revision += 1
    tx.announce(KnowledgeDraftChanged(draft))


def drop_with_base(tx: Tx, deleting: MaterialDeleting) -> None:
    query = select(KnowledgeDraft).where(KnowledgeDraft.base_id == deleting.resource.id)
    for draft in tx.db.exec(query).all():
        set_text(tx, draft, "", edited=False)
        outbox.withdraw(tx, JOB, draft.id)
        forget_calls(tx, draft.id)
        record_sources(tx, draft.id, [])
    tx.db.flush()


def _decidable(tx: Tx, draft_id: str, revision: int) -> tuple[KnowledgeDraft, Agent]:
    draft = require_draft(tx, draft_id)
    agent = require(tx, Agent, tx.db.get_one(Topic, draft.topic_id).agent_id, *DECIDE)
    require(tx, KnowledgeBase, draft.base_id, Permission.EDIT)
    require_text(draft)
    if revision != draft.revision:
        raise conflict("The draft has changed since you read it. Read it again.")
    return draft, agent


def _readable(tx: Tx, wanted: ColumnElement[bool]) -> list[KnowledgeDraft]:
    """A draft holds text from its knowledge base too."""
    topics = readable_topics(tx).with_only_columns(col(Topic.id))
    bases = permitted_ids(tx, KnowledgeBase, Permission.VIEW)
    mine = col(KnowledgeDraft.topic_id).in_(topics), col(KnowledgeDraft.base_id).in_(bases)
    return list(tx.db.exec(select(KnowledgeDraft).where(wanted, *mine)))
