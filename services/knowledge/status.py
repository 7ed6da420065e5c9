"""How far a knowledge base is embedded."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import func
from sqlmodel import col, select

from models.knowledge import Chunk, KnowledgeBase
from rules.knowledge import EmbeddingState
from services.access.policy import visible
from services.knowledge.embedders import notice_for, wanted_fingerprint, why_keywords_only
from services.knowledge.indexing import is_embedding
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class EmbeddingStatus:
    state: EmbeddingState
    passages: int
    embedded: int
    notice: str | None


def statuses(tx: Tx, base_ids: Collection[str]) -> dict[str, EmbeddingStatus]:
    bases = visible(tx, KnowledgeBase, base_ids)
    counts = select(Chunk.base_id, func.count()).where(col(Chunk.base_id).in_(bases))
    counts = counts.group_by(col(Chunk.base_id))
    totals = dict(tx.db.exec(counts).all())
    pending = dict(tx.db.exec(counts.where(col(Chunk.vector).is_(None))).all())
    running = is_embedding(tx, bases)
    wanted = {each: wanted_fingerprint(tx, each) for each in {b.settings for b in bases.values()}}

    def status(base: KnowledgeBase) -> EmbeddingStatus:
        total = totals.get(base.id, 0)
        left = pending.get(base.id, 0) if base.embedder == wanted[base.settings] else total
        state = _state(base, left, running[base.id])
        notice = notice_for(base.name, base.settings, left)
        if state is EmbeddingState.STOPPED:
            notice = f"{base.embedding_problem} {notice}"
        return EmbeddingStatus(state, total, total - left, notice)

    return {key: status(base) for key, base in bases.items()}


def _state(base: KnowledgeBase, left: int, running: bool) -> EmbeddingState:
    if why_keywords_only(base.settings):
        return EmbeddingState.KEYWORDS_ONLY
    if running:
        return EmbeddingState.RUNNING
    if not left:
        return EmbeddingState.COMPLETE
    return EmbeddingState.STOPPED if base.embedding_problem else EmbeddingState.WAITING
