"""The documents of a knowledge base: storing, listing and deleting them."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, String, and_, cast, func, or_
from sqlmodel import col, delete, select

from models import fulltext
from models.access import Member
from models.columns import now
from models.knowledge import Chunk, Document, DocumentText, KnowledgeBase
from rules.documents.passages import Piece, split
from rules.documents.upload import Upload
from rules.errors import conflict, invalid, not_found
from rules.knowledge import DocumentFormat, Labelled
from rules.permissions import Permission
from services.access.audit import audit
from services.access.policy import permitted_ids, require
from services.knowledge import indexing
from services.work.paging import Listing
from services.work.transaction import Tx, chunks


def readable(tx: Tx) -> ColumnElement[bool]:
    """The documents that the caller may read."""
    base, readers = col(Document.base_id), col(Document.readers)
    listed = cast(readers, String).contains(f'"{tx.caller.member_id}"', autoescape=True)
    edits = base.in_(permitted_ids(tx, KnowledgeBase, Permission.EDIT))
    sees = base.in_(permitted_ids(tx, KnowledgeBase, Permission.VIEW))
    return and_(sees, or_(readers.is_(None), listed, edits))


def list_documents(tx: Tx, base_id: str, name_contains: str | None = None) -> Listing[Document]:
    query = select(Document).where(Document.base_id == base_id, readable(tx))
    if name_contains:
        query = query.where(col(Document.name).icontains(name_contains, autoescape=True))
    return Listing(query, Document.name, newest_first=False)


def visible_documents(tx: Tx, ids: Collection[str]) -> dict[str, Document]:
    query = select(Document).where(col(Document.id).in_(ids), readable(tx))
    return {document.id: document for document in tx.db.exec(query)}


def texts_of(tx: Tx, ids: Collection[str]) -> dict[str, str]:
    query = select(DocumentText.id, DocumentText.body).join(Document)
    return dict(tx.db.exec(query.where(col(Document.id).in_(ids), readable(tx))).all())


def document_counts(tx: Tx, base_ids: Collection[str]) -> dict[str, int]:
    query = select(Document.base_id, func.count()).group_by(col(Document.base_id))
    counts = tx.db.exec(query.where(col(Document.base_id).in_(base_ids), readable(tx)))
    return dict.fromkeys(base_ids, 0) | dict(counts.all())


def add_document(
    tx: Tx,
    base_id: str,
    upload: Upload,
    metadata: object = None,
    readers: Sequence[str] | None = None,
    replace: bool = False,
) -> Document:
    """Found by keywords at once. A replaced document keeps the metadata and readers not given."""
    base = require(tx, KnowledgeBase, base_id, Permission.EDIT)
    same_name = Document.base_id == base.id, Document.name == upload.name
    earlier = tx.db.exec(select(Document).where(*same_name)).first()
    if earlier and not replace:
        raise conflict(f"'{base.name}' already has a document named '{upload.name}'.")
    same = earlier if earlier and earlier.checksum == upload.checksum else None
    document = same or store_document(tx, base, earlier, upload)
    if _describe(tx, document, metadata, readers) or not same:
        indexing.changed(tx, base)
    return document


def update_document(
    tx: Tx,
    document_id: str,
    metadata: object = None,
    readers: Sequence[str] | None = None,
    open_to_all: bool = False,
) -> Document:
    base, document = _editable(tx, document_id)
    if open_to_all and readers is not None:
        raise invalid("Give readers or open the document to all, not both.", "readerIds")
    opened = open_to_all and document.readers is not None
    if opened:
        document.readers = None
        audit(tx, "document.opened", document.id, document.name)
    if _describe(tx, document, metadata, readers) or opened:
        indexing.changed(tx, base)
    return document


def delete_document(tx: Tx, document_id: str) -> KnowledgeBase:
    base, document = _editable(tx, document_id)
    remove_document(tx, document)
    indexing.changed(tx, base)
    return base


def store_document(
    tx: Tx, base: KnowledgeBase, earlier: Document | None, upload: Upload
) -> Document:
    """`base` was fetched with the right to edit it, and `indexing.changed` must follow."""
    document = earlier or Document(
        organisation_id=base.organisation_id, base_id=base.id, name=upload.name
    )
    document.format, document.size, document.checksum = upload.format, upload.size, upload.checksum
    document.added_by, document.updated_at = tx.caller.member_id, now()
    document.from_project = False
    tx.add(document)
    tx.upsert(DocumentText, [{"id": document.id, "body": upload.text}])
    _cut(tx, base, document, upload.text)
    audit(tx, "document.saved", document.id, f"{base.name}: {document.name}")
    return document


def remove_document(tx: Tx, document: Document) -> None:
    """The caller may edit its base, and `indexing.changed` must follow."""
    tx.db.exec(delete(Chunk).where(col(Chunk.document_id) == document.id))
    tx.db.exec(delete(DocumentText).where(col(DocumentText.id) == document.id))
    tx.db.delete(document)
    audit(tx, "document.deleted", document.id, document.name)


def cut_again(tx: Tx, base: KnowledgeBase) -> None:
    for document in tx.db.exec(select(Document).where(Document.base_id == base.id)).all():
        text = tx.db.exec(select(DocumentText.body).where(DocumentText.id == document.id)).one()
        _cut(tx, base, document, text)


def _cut(tx: Tx, base: KnowledgeBase, document: Document, text: str) -> None:
    """Passages that stay the same keep their vectors, so that none is bought twice."""
    own = col(Chunk.document_id) == document.id
    earlier = tx.db.exec(select(Chunk.heading, Chunk.body, Chunk.vector).where(own))
    vectors = {Piece(heading, body): vector for heading, body, vector in earlier}
    tx.db.exec(delete(Chunk).where(own))
    marked = document.format in (DocumentFormat.MARKDOWN, DocumentFormat.HTML)
    shared = {"base_id": base.id, "document_id": document.id}
    for pieces in chunks(split(text, base.settings.passage_characters, marked)):
        words = [piece.words(document.name) for piece in pieces]
        rows = (
            {"heading": p.heading, "body": p.body, "words": len(each), "vector": vectors.get(p)}
            for p, each in zip(pieces, words, strict=True)
        )
        tx.insert(Chunk, (row | shared for row in rows))
        newest = select(Chunk.id).where(own).order_by(col(Chunk.id).desc()).limit(len(pieces))
        ids = reversed(tx.db.exec(newest).all())
        fulltext.add(tx.db.connection(), base.id, zip(ids, words, strict=True))


def _describe(tx: Tx, document: Document, metadata: object, readers: Sequence[str] | None) -> bool:
    before = document.labels, document.readers
    if metadata is not None:
        document.labels = Labelled.parse({"metadata": metadata}).metadata
    if readers is not None and sorted(set(readers)) != document.readers:
        members = select(Member.id).where(Member.organisation_id == tx.organisation_id)
        if not set(readers) <= set(tx.db.exec(members)):
            raise invalid("A reader is not a member of the organisation.", "readerIds")
        document.readers = sorted(set(readers))
        audit(tx, "document.restricted", document.id, document.name)
    return (document.labels, document.readers) != before


def _editable(tx: Tx, document_id: str) -> tuple[KnowledgeBase, Document]:
    document = visible_documents(tx, [document_id]).get(document_id)
    if document is None:
        raise not_found("The document")
    return require(tx, KnowledgeBase, document.base_id, Permission.EDIT), document
