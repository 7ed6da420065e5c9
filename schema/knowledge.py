"""Knowledge bases."""

import strawberry
from strawberry.scalars import JSON

from models import knowledge as rows
from rules import knowledge
from schema.bodies import Bindable
from schema.connections import Connection, connect
from schema.context import Info
from schema.documents import Document, SearchResult
from schema.payloads import Payload, result
from schema.spending import Estimate
from schema.views import View, enum, extends, field, find_node, node_type, optional, resolved
from services.access.policy import visible
from services.knowledge import documents, indexing, status, trying

enum(
    knowledge.EmbeddingState,
    "`WAITING` and `STOPPED` go on with `knowledgeBaseEmbed`. Keywords work in every state.",
)

_MODEL = "The model profile that embeds. Null means the local model, which needs no key."
_KEYWORDS = "Whether to search without embeddings."
_SIZE = "The most characters in a passage."
_SIMILARITY = "The cosine similarity from which a passage is relevant whatever its words."


@strawberry.type(description="How a knowledge base is indexed and searched.")
class SearchSettings(View[knowledge.SearchSettings]):
    embedding_model: str | None = field(_MODEL)
    keywords_only: bool = field(_KEYWORDS)
    passage_characters: int = field(_SIZE)
    min_similarity: float = field(_SIMILARITY)


@strawberry.input(description="Settings to change. Null resets one.")
class SearchSettingsInput:
    embedding_model: str | None = optional(_MODEL)
    keywords_only: bool | None = optional(_KEYWORDS)
    passage_characters: int | None = optional(_SIZE)
    min_similarity: float | None = optional(_SIMILARITY)


@strawberry.type(description="How far a knowledge base is embedded.")
class EmbeddingStatus(View[status.EmbeddingStatus]):
    state: knowledge.EmbeddingState = field("What is happening.")
    passages: int = field("How many passages the base has.")
    embedded: int = field("How many of them have a vector.")
    notice: str | None = field("What to tell the user, if the search is short of its best.")


@strawberry.type(description="What embedding the rest of a knowledge base would cost.")
class EmbeddingEstimate(Estimate):
    passages: int = field("How many passages would be sent to the model.")


@node_type("knb", lambda tx, ids: visible(tx, rows.KnowledgeBase, ids))
@strawberry.type(description="Documents that agents search by keywords and meaning.")
class KnowledgeBase(Bindable, View[rows.KnowledgeBase]):
    revision: int = field("Grows with each change to its documents or settings.")
    settings: SearchSettings = field("How it is indexed and searched.")

    @resolved("The documents that the caller may read, by name.", name="documents")
    async def all_documents(
        self,
        info: Info,
        name_contains: str | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[Document]:
        key = self.row.id
        return await connect(
            info,
            Document.of,
            lambda tx: documents.list_documents(tx, key, name_contains),
            first,
            after,
        )

    @resolved("How many documents the caller may read.")
    async def document_count(self, info: Info) -> int:
        return await info.context.load(documents.document_counts, self.row.id)

    @resolved("How far it is embedded.")
    async def embedding(self, info: Info) -> EmbeddingStatus:
        return EmbeddingStatus.of(await info.context.load(status.statuses, self.row.id))

    @resolved("What `knowledgeBaseEmbed` would cost.")
    async def embedding_estimate(self, info: Info) -> EmbeddingEstimate | None:
        estimate = await info.context.read(indexing.estimate_embedding, self.row.id)
        return EmbeddingEstimate(passages=estimate.passages, **Estimate.amounts(estimate.price))

    @resolved(
        "Search as an agent would for the caller. Every key of `filters` must match a document's "
        "metadata. With a provider's embedding model, the query is a paid call."
    )
    async def search(
        self, info: Info, query: str, limit: int = 5, filters: JSON | None = None
    ) -> SearchResult | None:
        store, caller = info.context.store, info.context.caller
        return SearchResult.of(
            await trying.search_base(store, caller, self.row.id, query, limit, filters)
        )


@extends(Document)
class _InBase(View[rows.Document]):
    @resolved("The knowledge base that holds it.")
    async def knowledge_base(self, info: Info) -> KnowledgeBase:
        return await find_node(info, self.row.base_id)


@strawberry.type(description="The result of a change to a knowledge base.")
class KnowledgeBasePayload(Payload):
    knowledge_base: KnowledgeBase | None = result("The knowledge base. Null once it is deleted.")
