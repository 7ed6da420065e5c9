"""Ranks passages by their meaning and their words together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

KEYWORD_WEIGHT = 0.6
LENGTH_EFFECT = 0.2
"""How much less a word counts in a passage of twice the usual length."""
ASSUMED_SIMILARITY = 0.7
"""For a passage without a vector that holds all of the query's words."""
ENOUGH_WORDS = 0.5
ENOUGH_WORDS_ALONE = 0.25
"""The share of the query's words, weighted by rarity, that makes a passage relevant."""


@dataclass(frozen=True, slots=True)
class Pool:
    """The passages of one base, or of temporary documents. Arrays have a row for each."""

    open: NDArray[np.bool_]
    lengths: NDArray[np.int32]
    holding: list[NDArray[np.intp]]
    """For each word of the query, the rows that hold it."""
    similarity: NDArray[np.float32]
    compared: NDArray[np.bool_]
    """Where `similarity` is known."""
    min_similarity: float


@dataclass(frozen=True, slots=True)
class Ranked:
    pool: int
    row: int
    score: float
    relevant: bool


def similarities(
    vectors: NDArray[np.float32], embedded: NDArray[np.bool_], query: bytes | None
) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    if query is None or len(query) != vectors.shape[1] * 4:
        return np.zeros(len(embedded), dtype=np.float32), np.zeros_like(embedded)
    return vectors @ np.frombuffer(query, dtype="<f4"), embedded


def rank(pools: Sequence[Pool], limit: int) -> list[Ranked]:
    """Passages that are not open have no effect, not even on how rare a word is."""
    total = sum(int(np.count_nonzero(pool.open)) for pool in pools)
    if not total:
        return []
    usual = max(sum(int(pool.lengths.sum(where=pool.open)) for pool in pools) / total, 1)
    weights = _weights(pools, total)
    best = [
        Ranked(number, *each)
        for number, pool in enumerate(pools)
        for each in _best(pool, weights, usual, limit)
    ]
    return sorted(best, key=lambda each: (not each.relevant, -each.score))[:limit]


def _weights(pools: Sequence[Pool], total: int) -> list[float]:
    """BM25's rarity of each word, as shares of one. A word that is nowhere counts as found once."""
    rarities = []
    for word in range(len(pools[0].holding)):
        found = sum(int(np.count_nonzero(pool.open[pool.holding[word]])) for pool in pools) or 1
        rarities.append(math.log(1 + (total - found + 0.5) / (found + 0.5)))
    whole = sum(rarities)
    return [rarity / whole for rarity in rarities]


def _best(
    pool: Pool, weights: list[float], usual: float, limit: int
) -> list[tuple[int, float, bool]]:
    share = np.zeros(len(pool.open), dtype=np.float32)
    for weight, rows in zip(weights, pool.holding, strict=True):
        share[rows] += weight
    words = share / (1 - LENGTH_EFFECT + pool.lengths.astype(np.float32) * (LENGTH_EFFECT / usual))
    meaning = np.where(pool.compared, pool.similarity, ASSUMED_SIMILARITY * words)
    scores = (meaning + KEYWORD_WEIGHT * words) / (1 + KEYWORD_WEIGHT)
    close = (pool.similarity >= pool.min_similarity) | (share >= ENOUGH_WORDS)
    relevant = np.where(pool.compared, close, share >= ENOUGH_WORDS_ALONE)
    order = np.where(
        pool.open & (pool.compared | (share > 0)), scores + relevant * np.float32(4), -9
    )
    floor = np.partition(order, -limit)[-limit] if len(order) > limit else -9
    rows = np.flatnonzero((order >= floor) & (order > -9))
    rows = rows[np.argsort(-order[rows], kind="stable")[:limit]]
    return [(int(row), float(scores[row]), bool(relevant[row])) for row in rows]
