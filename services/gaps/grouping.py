"""Gives each gap its topic. A gap never moves, and is compared with each topic's oldest gap."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import col, func, select, update

from llm.embeddings import local
from llm.helpers.small_steps import one_line
from models.gaps import Gap, GapKind, Topic
from models.knowledge import Document, KnowledgeBase
from models.runs import UNGROUPED, Run, Search
from rules.gaps import Subject, closest
from rules.personal_details import without_personal_details
from rules.redaction import redact
from rules.splits import input_key
from services.work.store import Store
from services.work.transaction import Tx

SEARCHES_AT_A_TIME = 100
MOST_BATCHES = 5
TOPICS_COMPARED = 1000
"""An agent's newest."""
MAX_SUBJECT = 120
MAX_QUESTION = 2000


@dataclass(frozen=True, slots=True)
class Lack:
    """A gap that has no topic yet."""

    run_id: str
    kind: GapKind
    at: datetime
    question: str
    subject: Subject
    by_meaning: bool


@dataclass(frozen=True, slots=True)
class _Anchor:
    topic_id: str
    subject: Subject
    covered_at: datetime | None = None


def lack_in(run: Run, kind: GapKind, subject: str, by_meaning: bool) -> Lack:
    name = one_line(without_personal_details(redact(subject)), MAX_SUBJECT)
    question = redact(run.input)
    return Lack(
        run.id,
        kind,
        run.created_at,
        question[:MAX_QUESTION],
        Subject(name, input_key(question)),
        by_meaning,
    )


def uses_embeddings(tx: Tx, organisation_id: str, base_names: Sequence[str]) -> bool:
    """Only the local model is used: it is free, and its vectors stay comparable."""
    if local.why_unavailable() or not local.is_downloaded():
        return False
    query = select(col(KnowledgeBase.settings)).where(
        KnowledgeBase.organisation_id == organisation_id, col(KnowledgeBase.name).in_(base_names)
    )
    return any(not settings.keywords_only for settings in tx.db.exec(query))


async def with_vectors(lacks: Sequence[Lack]) -> list[Lack]:
    texts = list({lack.subject.text for lack in lacks if lack.by_meaning})
    vectors = (
        dict(zip(texts, await asyncio.to_thread(local.embed, texts), strict=True)) if texts else {}
    )
    return [
        replace(lack, subject=replace(lack.subject, vector=vectors.get(lack.subject.text)))
        for lack in lacks
    ]


def place(tx: Tx, agent_id: str, lacks: Sequence[Lack]) -> dict[str, str]:
    """The topic of each run. One that already has a gap keeps it."""
    run_ids = col(Run.id).in_([lack.run_id for lack in lacks])
    known = dict(tx.db.exec(select(Run.id, Gap.topic_id).outerjoin(Gap).where(run_ids)).all())
    anchors = _anchors(tx, agent_id)
    for lack in lacks:
        if lack.run_id in known and known[lack.run_id] is None:
            known[lack.run_id] = _topic_for(tx, agent_id, lack, anchors)
            _add_gap(tx, known[lack.run_id], lack)
            tx.emit(agent_id, "topic.changed", known[lack.run_id])
    return known


async def group_searches(store: Store) -> None:
    """Take up the searches that found nothing. A long backlog takes several calls."""
    for _ in range(MOST_BATCHES):
        waiting = await store.read(None, _ungrouped)
        if not waiting:
            return
        for (organisation_id, agent_id), lacks in waiting.items():
            placed = await with_vectors(list(lacks.values()))
            await store.write(organisation_id, _store, agent_id, list(lacks), placed)


def _ungrouped(tx: Tx) -> dict[tuple[str, str], dict[str, Lack]]:
    query = select(Search, Run).join(Run).where(UNGROUPED).order_by(col(Search.id))
    waiting: dict[tuple[str, str], dict[str, Lack]] = defaultdict(dict)
    for search, run in tx.db.exec(query.limit(SEARCHES_AT_A_TIME)).all():
        by_meaning = uses_embeddings(tx, search.organisation_id, search.knowledge)
        lack = lack_in(run, GapKind.SEARCH, search.query.strip() or run.input, by_meaning)
        waiting[search.organisation_id, search.agent_id][search.id] = lack
    return waiting


def _store(tx: Tx, agent_id: str, search_ids: list[str], lacks: list[Lack]) -> None:
    place(tx, agent_id, lacks)
    tx.db.exec(update(Search).where(col(Search.id).in_(search_ids)).values(grouped=True))


def _anchors(tx: Tx, agent_id: str) -> list[_Anchor]:
    oldest = select(func.min(Gap.id)).where(Gap.topic_id == Topic.id).correlate(Topic)
    query = select(Gap, Document.updated_at).select_from(Topic).outerjoin(Document)
    query = query.join(Gap, col(Gap.id) == oldest.scalar_subquery())
    newest = query.where(Topic.agent_id == agent_id).order_by(col(Topic.id).desc())
    return [
        _Anchor(gap.topic_id, Subject(gap.subject, gap.question_key, gap.vector), covered_at)
        for gap, covered_at in reversed(tx.db.exec(newest.limit(TOPICS_COMPARED)).all())
    ]


def _topic_for(tx: Tx, agent_id: str, lack: Lack, anchors: list[_Anchor]) -> str:
    """What is still lacking after a document was added is not covered by it."""
    fitting = [each for each in anchors if each.covered_at is None or lack.at < each.covered_at]
    found = closest(lack.subject, [each.subject for each in fitting])
    if found is not None:
        return fitting[found].topic_id
    topic = tx.add(Topic(organisation_id=tx.organisation_id, agent_id=agent_id))
    anchors.append(_Anchor(topic.id, lack.subject))
    return topic.id


def _add_gap(tx: Tx, topic_id: str, lack: Lack) -> None:
    tx.add(
        Gap(
            organisation_id=tx.organisation_id,
            created_at=lack.at,
            topic_id=topic_id,
            run_id=lack.run_id,
            kind=lack.kind,
            subject=lack.subject.text,
            question=lack.question,
            question_key=lack.subject.question_key,
            vector=lack.subject.vector,
        )
    )
