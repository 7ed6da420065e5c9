"""What a search needs of a knowledge base, kept in memory until the base changes."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select
from sqlmodel import col

from models import fulltext
from models.knowledge import Chunk, Document, KnowledgeBase
from rules.knowledge import Metadata, matches
from rules.values import digest
from services.work.transaction import Tx

MAX_CACHED_BYTES = 2**30
MAX_CACHED_BASES = 256
MAX_CACHED_MASKS = 64

_cached: OrderedDict[str, "Index"] = OrderedDict()
_listing = threading.Lock()
_loading = threading.Lock()


@dataclass(frozen=True, slots=True)
class Index:
    """Each array has a row for each passage, in the order of `ids`."""

    base_id: str
    state: tuple[int, int]
    ids: NDArray[np.int64]
    lengths: NDArray[np.int32]
    owners: NDArray[np.int32]
    """Positions in `documents`."""
    documents: list[tuple[Metadata, list[str] | None]]
    vectors: NDArray[np.float32]
    embedded: NDArray[np.bool_]
    _masks: dict[str, NDArray[np.bool_]] = field(default_factory=dict)

    def open_to(self, reader: str | None, filters: Metadata) -> NDArray[np.bool_]:
        """The passages that pass the filters, and that a member may read. None reads all."""
        key = digest(reader, filters)
        if (mask := self._masks.get(key)) is None:
            allowed = [
                (reader is None or readers is None or reader in readers) and matches(has, filters)
                for has, readers in self.documents
            ]
            if len(self._masks) >= MAX_CACHED_MASKS:
                self._masks.clear()
            mask = self._masks[key] = np.array(allowed, dtype=bool)[self.owners]
        return mask

    def holding(self, tx: Tx, word: str) -> NDArray[np.intp]:
        """The rows of the passages that hold a word."""
        ids = fulltext.holding(tx.db.connection(), self.base_id, word)
        return np.searchsorted(self.ids, np.fromstring(ids, dtype=np.int64, sep=","))


def index_of(tx: Tx, base: KnowledgeBase) -> Index:
    """The index as this transaction sees the base."""
    if index := _kept(base):
        return index
    with _loading:
        return _kept(base) or _keep(_load(tx, base))


def _kept(base: KnowledgeBase) -> Index | None:
    with _listing:
        index = _cached.get(base.id)
        if index is None or index.state != (base.revision, base.embedded_batches):
            return None
        _cached.move_to_end(base.id)
        return index


def _keep(index: Index) -> Index:
    with _listing:
        _cached.pop(index.base_id, None)
        _cached[index.base_id] = index
        while len(_cached) > MAX_CACHED_BASES or (
            len(_cached) > 1 and sum(i.vectors.nbytes for i in _cached.values()) > MAX_CACHED_BYTES
        ):
            _cached.popitem(last=False)
    return index


def _load(tx: Tx, base: KnowledgeBase) -> Index:
    run = tx.db.connection().execute
    described = select(col(Document.id), col(Document.labels), col(Document.readers))
    documents = run(described.where(col(Document.base_id) == base.id)).all()
    places = {row.id: place for place, row in enumerate(documents)}
    rows = run(_passages(base, Chunk.id, Chunk.words, Chunk.document_id)).all()
    vectors, embedded = _vectors(tx, base, len(rows))
    return Index(
        base.id,
        (base.revision, base.embedded_batches),
        np.array([row[0] for row in rows], dtype=np.int64),
        np.array([row[1] for row in rows], dtype=np.int32),
        np.array([places[row[2]] for row in rows], dtype=np.int32),
        [(row.labels, row.readers) for row in documents],
        vectors,
        embedded,
    )


def _vectors(
    tx: Tx, base: KnowledgeBase, count: int
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Streamed into place, so that they are in memory once."""
    vectors, embedded = np.zeros((count, 0), dtype=np.float32), np.zeros(count, dtype=bool)
    query = _passages(base, Chunk.vector).execution_options(yield_per=2000)
    for place, vector in enumerate(tx.db.connection().scalars(query)):
        if vector is not None:
            if not vectors.size:
                vectors = np.zeros((count, len(vector) // 4), dtype=np.float32)
            vectors[place], embedded[place] = np.frombuffer(vector, dtype="<f4"), True
    return vectors, embedded


def _passages(base: KnowledgeBase, *columns: Any) -> Any:
    return select(*columns).where(col(Chunk.base_id) == base.id).order_by(col(Chunk.id))
