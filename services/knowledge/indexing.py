"""What is left to embed, what that costs, and asking for it."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, LargeBinary, cast, func
from sqlmodel import col, select, update

from models.knowledge import Chunk, KnowledgeBase
from models.spending import Purpose
from models.work import Job
from rules.errors import invalid
from rules.money import Price
from rules.permissions import Permission
from services.access.audit import audit
from services.access.policy import require
from services.knowledge.changes import MaterialChanged
from services.knowledge.embedders import (
    ADDED_TOKENS,
    BATCH,
    Embedder,
    embedder_for,
    why_keywords_only,
)
from services.spending.caps import Account, allow_more, require_confirmed, require_room
from services.work import outbox
from services.work.transaction import Tx

JOB = "embed"


@dataclass(frozen=True, slots=True)
class EmbeddingEstimate:
    passages: int
    price: Price


def account_of(base: KnowledgeBase) -> Account:
    return Account(base.organisation_id, None, Purpose.PRODUCTION, base.id, base.id)


def changed(tx: Tx, base: KnowledgeBase) -> None:
    """Follows each change to a base. Embedding that costs nothing starts by itself."""
    base.revision += 1
    base.embedding_problem = None
    embedder = embedder_for(tx, base.settings)
    if embedder is None or embedder.fingerprint != base.embedder:
        outbox.withdraw(tx, JOB, base.id)
    if embedder and _is_free(embedder) and _estimate(tx, base, embedder).passages:
        _queue(tx, base, embedder)
    # Suites should test the finished index, so a job announces the change when it ends.
    if not is_embedding(tx, [base.id])[base.id]:
        tx.announce(MaterialChanged(base))
    tx.emit(base.id, "changed")


def estimate_embedding(tx: Tx, base_id: str) -> EmbeddingEstimate:
    base = require(tx, KnowledgeBase, base_id, Permission.EDIT)
    embedder = embedder_for(tx, base.settings)
    return _estimate(tx, base, embedder) if embedder else EmbeddingEstimate(0, Price())


def left_to_embed(tx: Tx, base_id: str) -> EmbeddingEstimate:
    """`estimate_embedding`, but nothing while a living process holds the job."""
    job = tx.db.exec(select(Job).where(Job.kind == JOB, Job.subject_id == base_id)).first()
    if job and outbox.is_held(job):
        return EmbeddingEstimate(0, Price())
    return estimate_embedding(tx, base_id)


def start_embedding(tx: Tx, base_id: str, confirmed: int) -> KnowledgeBase:
    """Embed what is not yet, for at most `confirmed`. It also resumes work that stopped."""
    base = require(tx, KnowledgeBase, base_id, Permission.EDIT)
    embedder = embedder_for(tx, base.settings)
    if embedder is None:
        raise invalid(f"Nothing can be embedded, because {why_keywords_only(base.settings)}.")
    estimate = _estimate(tx, base, embedder)
    if estimate.passages:
        require_confirmed(estimate.price, confirmed)
        allow_more(tx, base.id, estimate.price.at_most)
        require_room(tx, account_of(base), estimate.price.likely)
        outbox.enqueue(tx, JOB, base.id)
        _adopt(tx, base, embedder)
        base.embedding_problem = None
        audit(tx, "knowledge_base.embedding", base.id, base.name)
        tx.emit(base.id, "embedding")
    return base


def is_embedding(tx: Tx, base_ids: Collection[str]) -> dict[str, bool]:
    query = select(Job.subject_id).where(Job.kind == JOB, col(Job.subject_id).in_(base_ids))
    return dict.fromkeys(base_ids, False) | dict.fromkeys(tx.db.exec(query), True)


def pending(base_id: str) -> ColumnElement[bool]:
    return (col(Chunk.base_id) == base_id) & col(Chunk.vector).is_(None)


def _is_free(embedder: Embedder) -> bool:
    return embedder.model is None or embedder.model.tariff.worst(10**6, 0) == 0


def _queue(tx: Tx, base: KnowledgeBase, embedder: Embedder) -> None:
    """A job that is under way takes the new passages too."""
    if not is_embedding(tx, [base.id])[base.id]:
        outbox.enqueue(tx, JOB, base.id)
    _adopt(tx, base, embedder)


def _adopt(tx: Tx, base: KnowledgeBase, embedder: Embedder) -> None:
    """The vectors of another model are of no use. They stay until the new work starts."""
    if base.embedder != embedder.fingerprint:
        stale = col(Chunk.base_id) == base.id, col(Chunk.vector).is_not(None)
        tx.db.exec(update(Chunk).where(*stale).values(vector=None))
        base.embedder = embedder.fingerprint
        base.embedded_batches += 1


def _estimate(tx: Tx, base: KnowledgeBase, embedder: Embedder) -> EmbeddingEstimate:
    same = base.embedder == embedder.fingerprint
    left = pending(base.id) if same else col(Chunk.base_id) == base.id
    count = tx.db.exec(select(func.count()).where(left)).one()
    if embedder.model is None or _is_free(embedder) or not count:
        return EmbeddingEstimate(count, Price())
    text = col(Chunk.heading) + col(Chunk.body)
    length = func.length(cast(text, LargeBinary)) if tx.store.embedded else func.octet_length(text)
    size = tx.db.exec(select(func.sum(length)).where(left)).one()
    tariff, calls = embedder.model.tariff, -(-count // BATCH)
    fees = calls * (tariff.per_request + 1)
    most = tariff.worst(size + count * (ADDED_TOKENS + 1), 0)
    return EmbeddingEstimate(count, Price(likely=tariff.worst(size // 4, 0), at_most=most + fees))
