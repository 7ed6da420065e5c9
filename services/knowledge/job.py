"""The job that gives passages their vectors."""

from typing import Any

from sqlalchemy import bindparam, func
from sqlmodel import col, select, update

from llm.messages import ProviderError
from models.knowledge import Chunk, KnowledgeBase
from rules.documents.passages import Piece
from rules.errors import conflict
from rules.permissions import Permission
from rules.progress import WorkStatus
from services.access.policy import require
from services.knowledge.changes import MaterialChanged
from services.knowledge.embedders import BATCH, Embedder, embed, embedder_for
from services.knowledge.indexing import account_of, pending
from services.spending.gateway import Gateway
from services.spending.meter import Meter
from services.work.execution import Halt, Work
from services.work.transaction import Tx, chunks

CONCURRENCY = 4

Texts = list[tuple[int | None, str]]


class _MoreArrived(Exception):
    """Undoes the transaction that would have ended the job."""


async def embed_passages(work: Work) -> None:
    while True:
        base, embedder, texts = await work.read(_next, work.subject_id)
        if texts:
            await _embed(work, base, embedder, texts)
            continue
        try:
            return await work.finish(_finish, base.id)
        except _MoreArrived:
            continue


def halt(tx: Tx, base_id: str, _: WorkStatus, reason: str) -> None:
    tx.db.get_one(KnowledgeBase, base_id).embedding_problem = reason
    tx.emit(base_id, "embedding")


def _next(tx: Tx, base_id: str) -> tuple[KnowledgeBase, Embedder, Texts]:
    base = require(tx, KnowledgeBase, base_id, Permission.EDIT)
    embedder = embedder_for(tx, base.settings)
    if embedder is None or embedder.fingerprint != base.embedder:
        raise Halt("The embedding model changed, or is not available where the work ran.")
    query = select(Chunk.id, Chunk.heading, Chunk.body).where(pending(base_id))
    rows = tx.db.exec(query.limit(BATCH * CONCURRENCY * 4))
    return base, embedder, [(key, Piece(heading, body).text) for key, heading, body in rows]


async def _embed(work: Work, base: KnowledgeBase, embedder: Embedder, texts: Texts) -> None:
    def save(tx: Tx, rows: list[Any]) -> None:
        store_vectors(tx, base.id, rows)

    async with Meter(work.store, account_of(base), save, work) as meter:
        gateway = Gateway(meter, CONCURRENCY)

        async def lane(batches: list[Texts]) -> None:
            for batch in batches:
                vectors = await embed(embedder, [text for _, text in batch], "document", gateway)
                for (key, _), vector in zip(batch, vectors, strict=True):
                    meter.keep({"key": key, "vector": vector})

        batches, lanes = list(chunks(texts, BATCH)), CONCURRENCY if embedder.model else 1
        try:
            await work.together(lane(batches[first::lanes]) for first in range(lanes))
        except ProviderError as error:
            raise Halt(f"The embedding model failed. {error.message}") from None


def store_vectors(tx: Tx, base_id: str, rows: list[dict[str, Any]]) -> None:
    stored = select(func.length(Chunk.vector)).where(
        Chunk.base_id == base_id, col(Chunk.vector).is_not(None)
    )
    sizes = {len(row["vector"]) for row in rows} | set(tx.db.exec(stored.limit(1)))
    if len(sizes) > 1:
        raise conflict("The embedding model gave vectors of another length than before.")
    tx.db.connection().execute(update(Chunk).where(col(Chunk.id) == bindparam("key")), rows)
    tx.db.get_one(KnowledgeBase, base_id).embedded_batches += 1
    tx.emit(base_id, "embedding")


def _finish(tx: Tx, base_id: str) -> None:
    if tx.db.exec(select(Chunk.id).where(pending(base_id)).limit(1)).first():
        raise _MoreArrived
    tx.announce(MaterialChanged(tx.db.get_one(KnowledgeBase, base_id)))
    tx.emit(base_id, "embedding")
