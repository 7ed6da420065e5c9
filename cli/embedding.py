"""Finishes the embedding of knowledge bases, after an estimate where that costs money."""

from collections.abc import Collection

from cli import session
from cli.output import confirm, count, err
from cli.working import Step, work_off
from llm.embeddings import local
from models.knowledge import KnowledgeBase
from rules.errors import conflict
from rules.knowledge import EmbeddingState
from rules.money import dollars
from services.access.policy import named
from services.knowledge import indexing
from services.knowledge.status import statuses
from services.spending.caps import spent_on
from services.work.transaction import Tx


def finish_embedding(names: Collection[str], yes: bool) -> list[str]:
    """Notes on the bases that are searched by keywords alone. Refused if the work stops."""
    with session.reading() as tx:
        bases = {base.id: base for base in (named(tx, KnowledgeBase, name) for name in names)}
        idle = {key: indexing.left_to_embed(tx, key) for key in bases}
    for key, estimate in idle.items():
        if estimate.passages:
            _start(bases[key], estimate, yes)
    _work(bases)
    with session.reading() as tx:
        ended = statuses(tx, bases).values()
    if stopped := [each.notice for each in ended if each.state is EmbeddingState.STOPPED]:
        raise conflict(f"The project is applied. {stopped[0]} Apply it again to go on.")
    return [each.notice for each in ended if each.notice]


def _start(base: KnowledgeBase, estimate: indexing.EmbeddingEstimate, yes: bool) -> None:
    price = estimate.price
    if price.at_most:
        err.say(
            f"The project is applied, and keywords find the documents of '{base.name}'. Embedding "
            f"{count(estimate.passages, 'passage')} will likely cost {dollars(price.likely)}, and "
            f"at most {dollars(price.at_most)}."
        )
        confirm("Embed them?", yes)
    with session.writing() as tx:
        indexing.start_embedding(tx, base.id, price.at_most)


def _work(bases: dict[str, KnowledgeBase]) -> None:
    with session.reading() as tx:
        running = [key for key, on in indexing.is_embedding(tx, bases).items() if on]
        before = sum(spent_on(tx, running).values())
    if (
        any(bases[key].settings.embedding_model is None for key in running)
        and not local.is_downloaded()
    ):
        size = f"{local.DOWNLOAD_MEGABYTES} MB"
        err.say(f"This downloads {local.MODEL} ({size}) from Hugging Face into {local.folder()}.")

    def look(tx: Tx) -> Step:
        each = statuses(tx, running).values()
        done, total = sum(s.embedded for s in each), sum(s.passages for s in each)
        return Step("Embedding", done, total, sum(spent_on(tx, running).values()) - before)

    if running:
        work_off(look, only=indexing.JOB)
