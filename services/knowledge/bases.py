"""Creating, changing and deleting knowledge bases."""

from typing import Any

from sqlmodel import col, delete, select

from models.knowledge import Chunk, Document, DocumentText, KnowledgeBase
from rules.knowledge import SearchSettings
from rules.permissions import Permission
from rules.spec import Description
from rules.values import Value, patched
from services.access.policy import permitted, require
from services.access.resources import create_resource, record_deletion
from services.access.usage import ConnectionDeleting, refuse_while_used
from services.knowledge import indexing
from services.knowledge.changes import MaterialDeleting
from services.knowledge.documents import cut_again
from services.knowledge.embedders import embedder_for
from services.work import outbox
from services.work.paging import Listing
from services.work.transaction import Tx


class _Described(Value):
    description: Description


def list_bases(tx: Tx) -> Listing[KnowledgeBase]:
    query = permitted(tx, KnowledgeBase, Permission.VIEW)
    return Listing(query, KnowledgeBase.name, newest_first=False)


def create_base(
    tx: Tx, name: str, description: str = "", settings: SearchSettings | None = None
) -> KnowledgeBase:
    settings = settings or SearchSettings()
    _Described.parse({"description": description})
    base = create_resource(tx, KnowledgeBase, name, description=description, settings=settings)
    embedder_for(tx, settings)
    return base


def update_base(
    tx: Tx, base_id: str, description: str | None, changes: dict[str, Any]
) -> KnowledgeBase:
    """Replace the given settings. None resets one."""
    base = require(tx, KnowledgeBase, base_id, Permission.EDIT)
    configure(tx, base, description, SearchSettings.parse(patched(base.settings.stored(), changes)))
    return base


def configure(
    tx: Tx, base: KnowledgeBase, description: str | None, settings: SearchSettings
) -> bool:
    """`base` was fetched with the right to edit it. True if anything changed."""
    before = base.description, base.settings
    if description is not None:
        base.description = _Described.parse({"description": description}).description
    if settings != base.settings:
        embedder_for(tx, settings)
        base.settings = settings
        if settings.passage_characters != before[1].passage_characters:
            cut_again(tx, base)
        indexing.changed(tx, base)
    elif base.description != before[0]:
        tx.emit(base.id, "changed")
    return (base.description, base.settings) != before


def delete_base(tx: Tx, base_id: str) -> None:
    base = require(tx, KnowledgeBase, base_id, Permission.EDIT)
    tx.announce(MaterialDeleting(base))
    outbox.withdraw(tx, indexing.JOB, base.id)
    documents = select(Document.id).where(Document.base_id == base.id)
    tx.db.exec(delete(Chunk).where(col(Chunk.base_id) == base.id))
    tx.db.exec(delete(DocumentText).where(col(DocumentText.id).in_(documents)))
    tx.db.exec(delete(Document).where(col(Document.base_id) == base.id))
    record_deletion(tx, base)
    tx.db.delete(base)


def keep_embedding_model(tx: Tx, deleting: ConnectionDeleting) -> None:
    bases = select(KnowledgeBase).where(KnowledgeBase.organisation_id == tx.organisation_id)
    using = [b for b in tx.db.exec(bases) if deleting.key == ("model", b.settings.embedding_model)]
    refuse_while_used(tx, deleting.name, using, "Choose another embedding model first.")
