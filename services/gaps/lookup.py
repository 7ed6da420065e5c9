"""What an agent's knowledge bases already say about some questions, for a helper to read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlmodel import col

from llm import tokens
from llm.helpers import Calls, Workload
from llm.helpers.small_steps import MOST_OPTIONS
from llm.messages import ProviderError
from models.gaps import Passages
from models.knowledge import KnowledgeBase
from rules.capabilities import KnowledgeSearch
from rules.knowledge import Metadata
from rules.money import Price
from rules.permissions import Permission
from rules.redaction import redact
from rules.spec import Spec
from services.access.policy import permitted
from services.knowledge import search
from services.knowledge.embedders import ADDED_TOKENS, Embedder
from services.spending.caps import Account
from services.spending.gateway import Gateway, price_of
from services.spending.helper_calls import CONCURRENCY
from services.spending.meter import Meter
from services.work.execution import Halt, Work
from services.work.transaction import Tx

_ANYONE = "anyone"


@dataclass(frozen=True, slots=True)
class Shelf:
    searchable: search.Searchable
    filters: Metadata

    def price(self, questions: Iterable[str]) -> Price:
        texts = [text[: search.MAX_QUERY_CHARACTERS] for text in questions]
        embedders = {source.embedder for source in self.searchable.sources}
        return sum((price_of_embedding(each, texts) for each in embedders), Price())


def editable_bases(tx: Tx, spec: Spec) -> list[KnowledgeBase]:
    query = permitted(tx, KnowledgeBase, Permission.EDIT)
    bound = tx.db.exec(query.where(col(KnowledgeBase.name).in_(spec.knowledge)))
    return sorted(bound, key=lambda base: spec.knowledge.index(base.name))


def filters_of(spec: Spec) -> Metadata:
    return (spec.capabilities.knowledge_search or KnowledgeSearch()).filters


def shelf_of(tx: Tx, spec: Spec, bases: Sequence[KnowledgeBase]) -> Shelf:
    """Without documents that only some may read: what a helper writes is seen by others."""
    searchable = search.prepare(tx, [base.name for base in bases])
    sources = tuple(replace(source, reader=_ANYONE) for source in searchable.sources)
    return Shelf(replace(searchable, sources=sources), filters_of(spec))


def price_of_embedding(embedder: Embedder | None, texts: Sequence[str]) -> Price:
    if embedder is None or embedder.model is None:
        return Price()
    likely = tuple(Calls(1, tokens.likely(text), 0) for text in texts)
    most = tuple(Calls(1, tokens.at_most(text) + ADDED_TOKENS, 0) for text in texts)
    return price_of(embedder.model, Workload(likely, most))


async def look_up(
    work: Work,
    account: Account,
    shelf: Shelf,
    questions: Mapping[str, str],
    save: Callable[[Tx, list[tuple[str, Passages]]], None],
) -> None:
    """`save` stores each question's passages under its key, so that none is bought twice."""
    async with Meter(work.store, account, save, work) as meter:
        gateway = Gateway(meter, CONCURRENCY)
        for key, question in questions.items():
            try:
                found = await search.search(
                    work.store, shelf.searchable, question, MOST_OPTIONS, shelf.filters, (), gateway
                )
            except ProviderError as error:
                raise Halt(f"The knowledge base could not be searched. {error.message}") from None
            texts = ((hit.document_id, f"{hit.heading}\n{hit.text}") for hit in found.passages)
            meter.keep((key, [[document, redact(text.strip())] for document, text in texts]))
