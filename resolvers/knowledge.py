"""Knowledge bases and their documents."""

import asyncio
from decimal import Decimal

import strawberry
from strawberry import ID
from strawberry.scalars import JSON

from models import knowledge as rows
from rules.documents.upload import read_upload
from rules.knowledge import SearchSettings
from rules.money import to_nanos
from rules.permissions import Permission
from rules.values import patched
from schema.connections import Connection, connect
from schema.context import Info
from schema.documents import Document, DocumentPayload
from schema.files import FileInput
from schema.knowledge import KnowledgeBase, KnowledgeBasePayload, SearchSettingsInput
from schema.payloads import mutation
from schema.views import given, resolved
from services.access.policy import named, require
from services.knowledge import bases, documents, indexing


@strawberry.type
class Queries:
    @resolved("A knowledge base by its name.")
    async def knowledge_base(self, info: Info, name: str) -> KnowledgeBase | None:
        return KnowledgeBase.of(await info.context.read(named, rows.KnowledgeBase, name))

    @resolved("The knowledge bases that the caller may see, by name.")
    async def knowledge_bases(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[KnowledgeBase]:
        return await connect(info, KnowledgeBase.of, bases.list_bases, first, after)


@strawberry.type
class Mutations:
    @mutation("Create an empty knowledge base.")
    async def knowledge_base_create(
        self,
        info: Info,
        name: str,
        description: str = "",
        settings: SearchSettingsInput | None = None,
    ) -> KnowledgeBasePayload:
        parsed = SearchSettings.parse(patched({}, given(settings) or {}))
        base = await info.context.write(bases.create_base, name, description, parsed)
        return KnowledgeBasePayload(knowledge_base=KnowledgeBase.of(base))

    @mutation("Change a knowledge base. Another model or passage size needs embedding again.")
    async def knowledge_base_update(
        self,
        info: Info,
        id: ID,
        description: str | None = None,
        settings: SearchSettingsInput | None = None,
    ) -> KnowledgeBasePayload:
        base = await info.context.write(bases.update_base, id, description, given(settings) or {})
        return KnowledgeBasePayload(knowledge_base=KnowledgeBase.of(base))

    @mutation("Delete a knowledge base with its documents. A `CONFLICT` while it is in use.")
    async def knowledge_base_delete(self, info: Info, id: ID) -> KnowledgeBasePayload:
        await info.context.write(bases.delete_base, id)
        return KnowledgeBasePayload()

    @mutation(
        "Embed the passages that have no vector. Free embedding starts without this. "
        "`confirmedUsd` is the `atMostUsd` of `KnowledgeBase.embeddingEstimate`."
    )
    async def knowledge_base_embed(
        self, info: Info, id: ID, confirmed_usd: Decimal
    ) -> KnowledgeBasePayload:
        base = await info.context.write(indexing.start_embedding, id, to_nanos(confirmed_usd))
        return KnowledgeBasePayload(knowledge_base=KnowledgeBase.of(base))

    @mutation(
        "Add a Markdown, text, HTML or PDF file, which keywords find at once. A name that exists "
        "is a `CONFLICT` without `replace`. Only `readerIds`, if given, and editors read it."
    )
    async def document_add(
        self,
        info: Info,
        knowledge_base: ID,
        file: FileInput,
        metadata: JSON | None = None,
        reader_ids: list[ID] | None = None,
        replace: bool = False,
    ) -> DocumentPayload:
        # Checked first too, so that only editors can make the server read a file.
        await info.context.read(require, rows.KnowledgeBase, knowledge_base, Permission.EDIT)
        upload = await asyncio.to_thread(read_upload, file.name, file.content())
        document = await info.context.write(
            documents.add_document, knowledge_base, upload, metadata, reader_ids, replace
        )
        return DocumentPayload(document=Document.of(document))

    @mutation("Replace a document's metadata or readers. `openToAll` lifts the restriction.")
    async def document_update(
        self,
        info: Info,
        id: ID,
        metadata: JSON | None = None,
        reader_ids: list[ID] | None = None,
        open_to_all: bool = False,
    ) -> DocumentPayload:
        document = await info.context.write(
            documents.update_document, id, metadata, reader_ids, open_to_all
        )
        return DocumentPayload(document=Document.of(document))

    @mutation("Delete a document, with its passages and their vectors.")
    async def document_delete(self, info: Info, id: ID) -> DocumentPayload:
        await info.context.write(documents.delete_document, id)
        return DocumentPayload()
