"""Applies a project's skills, context files and knowledge bases."""

from collections import Counter
from collections.abc import Sequence

from models.knowledge import Body, Document, KnowledgeBase
from rules.errors import conflict
from rules.permissions import Permission
from rules.project import BodyEntry, DocumentEntry, KnowledgeEntry
from rules.values import digest
from services.access.policy import find_named, require
from services.knowledge import indexing
from services.knowledge.bases import configure, create_base
from services.knowledge.bodies import NOUNS, create_body, update_body
from services.knowledge.documents import list_documents, remove_document, store_document
from services.projects.changes import Applied, changed_in_redraft
from services.work.transaction import Tx


def entry_of(row: Body) -> BodyEntry:
    return BodyEntry(description=row.description, body=row.body)


def apply_body(
    tx: Tx, table: type[Body], name: str, entry: BodyEntry, force: bool, applied: Applied
) -> None:
    noun, row = NOUNS[table.place], find_named(tx, table, name)
    if row is None:
        row = create_body(tx, table, name, entry.description, entry.body)
        applied.add(noun, name, "created")
    require(tx, table, row.id, Permission.EDIT)
    if entry_of(row) != entry:
        if entry_of(row).fingerprint() != row.applied and not force:
            raise changed_in_redraft(f"The {noun} '{name}'")
        update_body(tx, table, row.id, row.version, entry.description, entry.body)
        applied.add(noun, name, f"updated to v{row.version}")
    row.applied = entry.fingerprint()


def apply_base(tx: Tx, name: str, entry: KnowledgeEntry, force: bool, applied: Applied) -> None:
    """Settings that were changed in Redraft stay until the file's change."""
    base, written = (
        find_named(tx, KnowledgeBase, name),
        digest(entry.description, entry.settings.stored()),
    )
    if base is None:
        base = create_base(tx, name, entry.description, entry.settings)
        applied.add("knowledge base", name, "created")
    require(tx, KnowledgeBase, base.id, Permission.EDIT)
    if (force or written != base.applied) and configure(
        tx, base, entry.description, entry.settings
    ):
        applied.add("knowledge base", name, "settings updated")
    base.applied = written
    if entry.documents is not None and (done := _sync(tx, base, entry.documents, force)):
        indexing.changed(tx, base)
        counts = ", ".join(f"{count:,} {what}" for what, count in done.items())
        applied.add("knowledge base", name, f"documents: {counts}")


def _sync(
    tx: Tx, base: KnowledgeBase, entries: Sequence[DocumentEntry], force: bool
) -> Counter[str]:
    """Documents that were uploaded to Redraft are not the folder's to remove."""
    stored = {document.name: document for document in list_documents(tx, base.id).all(tx)}
    done = [_store(tx, base, stored.pop(e.upload.name, None), e, force) for e in entries]
    for document in stored.values():
        if document.from_project:
            remove_document(tx, document)
            done.append("removed")
    return Counter(filter(None, done))


def _store(
    tx: Tx, base: KnowledgeBase, earlier: Document | None, entry: DocumentEntry, force: bool
) -> str | None:
    same = earlier if earlier and earlier.checksum == entry.upload.checksum else None
    if earlier and not (same or earlier.from_project or force):
        raise conflict(
            f"'{earlier.name}' was uploaded to '{base.name}' in Redraft, and differs from the "
            "file. Rename the file, or apply with --force to overwrite the upload."
        )
    document = same or store_document(tx, base, earlier, entry.upload)
    document.from_project = True
    labels = document.labels if entry.metadata is None else entry.metadata
    if same and labels == document.labels:
        return None
    document.labels = labels
    return "updated" if earlier else "added"
