"""Searching knowledge bases, within the caller's access."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlmodel import col, select

from models.knowledge import KnowledgeBase
from rules.documents.passages import split
from rules.errors import invalid
from rules.knowledge import Found, Labelled, SearchSettings
from rules.permissions import Permission
from rules.spec import NamedText
from rules.values import digest, storable
from services.access.policy import allows
from services.knowledge.embedders import BATCH, Embedder, embed, embedder_for
from services.knowledge.sources import Asked, Searchable, Source
from services.spending.gateway import Gateway
from services.work.store import Store
from services.work.transaction import Tx, chunks

__all__ = ["Searchable", "prepare", "search"]

MAX_QUERY_CHARACTERS = 4000
MAX_RESULTS = 100


def prepare(tx: Tx, names: Sequence[str]) -> Searchable:
    """Those of the named bases that the caller may use. The others are left out in silence.

    A key that is narrowed to an agent searches that agent's bases with its member's access.
    """
    caller = replace(tx.caller, only_resource=None)
    edits = allows(replace(caller, only_permissions=None), KnowledgeBase, Permission.EDIT)
    query = select(KnowledgeBase, edits).where(
        allows(caller, KnowledgeBase, Permission.RUN), col(KnowledgeBase.name).in_(names)
    )
    rows = sorted(tx.db.exec(query), key=lambda row: names.index(row[0].name)) if names else []
    sources = tuple(_source(tx, base, None if all_ else caller.member_id) for base, all_ in rows)
    states = [
        (base.id, base.revision, base.embedded_batches, source.reader, source.embedder is None)
        for (base, _), source in zip(rows, sources, strict=True)
    ]
    return Searchable(tx.organisation_id, sources, digest(states))


async def search(
    store: Store,
    searchable: Searchable,
    query: str,
    limit: int = 5,
    filters: object = None,
    extra_documents: Sequence[NamedText] = (),
    gateway: Gateway | None = None,
) -> Found:
    """`extra_documents` are ranked as if they were in the first base and passed the filters.

    A provider's failure is raised as the gateway raises it. Nothing is stored.
    """
    if not 0 < limit <= MAX_RESULTS:
        raise invalid(f"A search gives 1 to {MAX_RESULTS} results.", "limit")
    wanted = Labelled.parse({"metadata": filters or {}}).metadata
    text = storable(query[:MAX_QUERY_CHARACTERS]).strip()
    if not text:
        return Found([])
    asked = await _ask(searchable, text, extra_documents, gateway)
    return await store.read(searchable.organisation_id, _find, searchable, asked, limit, wanted)


def _source(tx: Tx, base: KnowledgeBase, reader: str | None) -> Source:
    embedder = embedder_for(tx, base.settings)
    usable = embedder if embedder and embedder.fingerprint == base.embedder else None
    return Source(base.id, base.name, base.settings, reader, usable)


async def _ask(
    searchable: Searchable, text: str, documents: Sequence[NamedText], gateway: Gateway | None
) -> Asked:
    sources = searchable.sources
    vectors: dict[Embedder | None, bytes] = {}
    for embedder in (source.embedder for source in sources):
        if embedder and embedder not in vectors:
            [vectors[embedder]] = await embed(embedder, [text], "query", gateway)
    size = (sources[0].settings if sources else SearchSettings()).passage_characters
    extras = [(each.name, piece) for each in documents for piece in split(each.body, size)]
    extra_vectors: list[bytes] = []
    if sources and (embedder := sources[0].embedder):
        for batch in chunks((piece.text for _, piece in extras), BATCH):
            extra_vectors += await embed(embedder, batch, "document", gateway)
    return Asked(text, vectors, extras, extra_vectors)


def _find(tx: Tx, *arguments: Any) -> Found:
    from services.knowledge.finding import find  # It loads numpy.

    return find(tx, *arguments)
