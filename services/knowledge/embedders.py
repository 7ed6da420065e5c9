"""Which model turns a knowledge base's texts into vectors, and calling it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from llm import tokens
from llm.embeddings import local, provider
from rules.knowledge import SearchSettings
from services.spending.gateway import Gateway, Unpriced
from services.spending.profiles import Model, fingerprint_of, load_model, profile_named
from services.work.transaction import Tx

BATCH = 32
"""Texts in one call. Every provider takes this many of the longest passages."""
ADDED_TOKENS = 16
"""Models put marks, and some a task's name, around each text."""


@dataclass(frozen=True, slots=True)
class Embedder:
    fingerprint: str
    model: Model | None = None
    """None for the local model."""


def why_keywords_only(settings: SearchSettings) -> str | None:
    if settings.keywords_only:
        return "`keywords_only` is set"
    return None if settings.embedding_model else local.why_unavailable()


def notice_for(name: str, settings: SearchSettings, pending: int) -> str | None:
    """What people should know about a base that is searched by keywords alone."""
    if settings.keywords_only:
        return None
    if why := why_keywords_only(settings):
        return f"'{name}' is searched by keywords alone, because {why}."
    if pending:
        return (
            f"Until they are embedded, {pending:,} of the passages of '{name}' are searched by "
            "keywords alone."
        )
    return None


def wanted_fingerprint(tx: Tx, settings: SearchSettings) -> str:
    name = settings.embedding_model
    return fingerprint_of(profile_named(tx, name)) if name else local.MODEL


def embedder_for(tx: Tx, settings: SearchSettings) -> Embedder | None:
    if why_keywords_only(settings):
        return None
    if settings.embedding_model is None:
        return Embedder(local.MODEL)
    model = load_model(tx, settings.embedding_model)
    if not model.priced:
        raise Unpriced(model)
    return Embedder(model.fingerprint, model)


async def embed(
    embedder: Embedder, texts: Sequence[str], kind: provider.Kind, gateway: Gateway | None
) -> list[bytes]:
    """A provider's model needs the gateway, and raises what that raises."""
    model = embedder.model
    if model is None:
        return await asyncio.to_thread(local.embed, texts)
    assert gateway, "a paid call needs a gateway"
    worst = model.tariff.worst(sum(tokens.at_most(text) + ADDED_TOKENS for text in texts), 0)
    embedded, _ = await gateway.pay(
        model, worst, lambda: provider.embed(model.connection, texts, kind), repeatable=True
    )
    return embedded.vectors
