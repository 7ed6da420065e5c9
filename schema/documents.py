"""The documents of knowledge bases, and what a search finds in them."""

import asyncio
from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from models import knowledge as rows
from rules import knowledge
from schema.context import Info
from schema.members import Member, member
from schema.payloads import Payload, result
from schema.views import Node, View, enum, field, node_type, resolved
from services.knowledge import documents

enum(knowledge.DocumentFormat, "The kind of file that a document came from.")


@node_type("doc", documents.visible_documents)
@strawberry.type(description="A file in a knowledge base.")
class Document(Node, View[rows.Document]):
    name: str = field("Its file name, which is unique in the knowledge base.")
    format: knowledge.DocumentFormat = field("The kind of file.")
    size: int = field("The file's size in bytes.")
    labels: JSON = field("What search filters match.", name="metadata")
    from_project: bool = field("Whether `redraft apply` keeps it in step with a file.")
    created_at: datetime = field("When it was added.")
    updated_at: datetime = field("When its content last changed.")

    @resolved("The text that was read from the file.")
    async def text(self, info: Info) -> str:
        return await info.context.find(documents.texts_of, self.row.id) or ""

    @resolved("Who may read it beside the base's editors. Null means all who see the base.")
    async def readers(self, info: Info) -> list[Member] | None:
        if self.row.readers is None:
            return None
        return await asyncio.gather(*(member(info, key) for key in self.row.readers))


@strawberry.type(description="A passage that a search found.")
class SearchHit(View[knowledge.Hit]):
    heading: str = field("The headings above it, outermost first.")
    text: str = field("Its text.")
    score: float = field("Meaning and keywords together. About 1 is a perfect match.")
    relevant: bool = field("Whether it is close enough for an agent to be given it.")

    @resolved("Where it stands.", name="document")
    async def source(self, info: Info) -> Document | None:
        key = self.row.document_id or ""
        return Document.maybe(await info.context.find(documents.visible_documents, key))


@strawberry.type(description="What a search found.")
class SearchResult(View[knowledge.Found]):
    notices: list[str] = field("Why it went by keywords alone, wholly or in part.")

    @resolved("The best passages: the relevant ones first, and each group by score.")
    def hits(self) -> list[SearchHit]:
        return [SearchHit.of(hit) for hit in self.row.hits]

    @resolved("Whether any passage is relevant.")
    def found(self) -> bool:
        return bool(self.row.passages)


@strawberry.type(description="The result of a change to a document.")
class DocumentPayload(Payload):
    document: Document | None = result("The document. Null once it is deleted.")
