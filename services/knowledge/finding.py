"""The part of a search that reads the database: from an embedded query to its hits."""

import numpy as np
from sqlmodel import col, select

from models.knowledge import Chunk, Document, KnowledgeBase
from rules.documents.keywords import keywords
from rules.knowledge import Found, Hit, Metadata, SearchSettings
from services.knowledge.embedders import notice_for
from services.knowledge.index import Index, index_of
from services.knowledge.ranking import Pool, Ranked, rank, similarities
from services.knowledge.sources import Asked, Searchable, Source
from services.work.transaction import Tx

MAX_QUERY_WORDS = 64


def find(tx: Tx, searchable: Searchable, asked: Asked, limit: int, filters: Metadata) -> Found:
    words = keywords(asked.text)[:MAX_QUERY_WORDS]
    bases = [(source, tx.db.get(KnowledgeBase, source.id)) for source in searchable.sources]
    indexes, pools, notices = [], [], []
    for source, base in bases:
        if base is not None:
            index = index_of(tx, base)
            pool = _stored(tx, source, index, words, asked.vector_for(source, base), filters)
            pending = int(np.count_nonzero(pool.open & ~pool.compared))
            notices.append(notice_for(source.name, source.settings, pending))
            indexes.append((source, index))
            pools.append(pool)
    if asked.extras:
        pools.append(_temporary(searchable, asked, words))
    hits = _hits(tx, rank(pools, limit), indexes, asked)
    return Found(hits, tuple(filter(None, notices)))


def _stored(
    tx: Tx, source: Source, index: Index, words: list[str], query: bytes | None, filters: Metadata
) -> Pool:
    return Pool(
        index.open_to(source.reader, filters),
        index.lengths,
        [index.holding(tx, word) for word in words],
        *similarities(index.vectors, index.embedded, query),
        source.settings.min_similarity,
    )


def _temporary(searchable: Searchable, asked: Asked, words: list[str]) -> Pool:
    first = searchable.sources[0] if searchable.sources else None
    held = [set(piece.words(name)) for name, piece in asked.extras]
    every = np.ones(len(held), dtype=bool)
    vectors = np.frombuffer(b"".join(asked.extra_vectors), dtype="<f4").reshape(len(held), -1)
    return Pool(
        every,
        np.array([len(each) for each in held], dtype=np.int32),
        [np.flatnonzero([word in each for each in held]) for word in words],
        *similarities(vectors, every, asked.vectors.get(first.embedder if first else None)),
        (first.settings if first else SearchSettings()).min_similarity,
    )


def _hits(
    tx: Tx, ranked: list[Ranked], indexes: list[tuple[Source, Index]], asked: Asked
) -> list[Hit]:
    ids = {
        each: int(indexes[each.pool][1].ids[each.row])
        for each in ranked
        if each.pool < len(indexes)
    }
    query = select(Chunk.id, Chunk.heading, Chunk.body, Document).join(Document)
    rows = {row[0]: row[1:] for row in tx.db.exec(query.where(col(Chunk.id).in_(ids.values())))}

    def hit(each: Ranked) -> Hit:
        if each not in ids:
            name, piece = asked.extras[each.row]
            return Hit(name, None, None, piece.heading, piece.body, each.score, each.relevant)
        heading, body, document = rows[ids[each]]
        base = indexes[each.pool][0].name
        return Hit(document.name, document.id, base, heading, body, each.score, each.relevant)

    return [hit(each) for each in ranked]
