"""What agents read: knowledge bases with their documents, skills and context files."""

from datetime import datetime
from typing import ClassVar

from sqlalchemy import Index, UniqueConstraint, column
from sqlmodel import Field, SQLModel

from models.columns import Record, Resource, choice, data, identifier, now, reference, text, value
from rules.knowledge import DocumentFormat, Metadata, SearchSettings

_PENDING = column("vector").is_(None)


class KnowledgeBase(Resource, table=True):
    __tablename__ = "knowledge_base"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)
    place: ClassVar[str] = "knowledge"
    """The key of a spec that binds one."""

    id: str = identifier("knb")
    description: str = text(default="")
    settings: SearchSettings = value(SearchSettings, default=SearchSettings())
    revision: int = 1
    """Grows with each change to the documents or the settings."""
    embedder: str | None = None
    """The fingerprint of the model that made the stored vectors."""
    embedded_batches: int = 0
    """Grows whenever vectors are stored."""
    embedding_problem: str | None = text(default=None)
    applied: str | None = None
    """The fingerprint of the description and settings that the project file last held."""


class Document(Record, table=True):
    __table_args__ = (UniqueConstraint("base_id", "name"),)

    id: str = identifier("doc")
    base_id: str = reference("knowledge_base")
    name: str = text()
    format: DocumentFormat = choice(DocumentFormat)
    checksum: str = ""
    size: int = 0
    labels: Metadata = data(default_factory=dict)
    """The metadata that filters match."""
    readers: list[str] | None = data(default=None)
    """The members who may read it beside the base's editors. None means all who see the base."""
    from_project: bool = False
    added_by: str = reference("member")
    updated_at: datetime = Field(default_factory=now)


class DocumentText(SQLModel, table=True):
    """Apart from the document, so that lists do not read it."""

    __tablename__ = "document_text"

    id: str = reference("document", primary_key=True)
    body: str = text()


class Chunk(SQLModel, table=True):
    """A passage of a document. Deleting it also takes it out of the full-text index."""

    __table_args__ = (
        Index(None, "base_id", "id"),
        Index("ix_chunk_pending", "base_id", sqlite_where=_PENDING, postgresql_where=_PENDING),
        # An id is never used again, so a late vector cannot reach another passage.
        {"sqlite_autoincrement": True},
    )

    id: int | None = Field(default=None, primary_key=True)
    base_id: str = reference("knowledge_base")
    document_id: str = reference("document", index=True)
    words: int
    heading: str = text()
    body: str = text()
    vector: bytes | None = None


class Body(Resource):
    """A versioned text that bound agents read at their next run."""

    place: ClassVar[str]

    description: str = text(default="")
    body: str = text()
    version: int = 1
    applied: str | None = None
    """The fingerprint of the text that the project file last held."""
    updated_at: datetime = Field(default_factory=now)


class Skill(Body, table=True):
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)
    place: ClassVar[str] = "skills"

    id: str = identifier("skl")


class ContextFile(Body, table=True):
    __tablename__ = "context_file"
    __table_args__ = (UniqueConstraint("organisation_id", "name"),)
    place: ClassVar[str] = "context_files"

    id: str = identifier("ctx")


class BodyVersion(Record, table=True):
    __tablename__ = "body_version"
    __table_args__ = (UniqueConstraint("resource_id", "number"),)

    id: str = identifier("bdv")
    resource_id: str
    """A skill or a context file."""
    number: int
    description: str = text()
    body: str = text()
    written_by: str = reference("member")
