"""Writing, checking and deciding on knowledge drafts."""

from decimal import Decimal

import strawberry
from strawberry import ID

from models import gaps as rows
from rules.money import nanos_or_none, to_nanos
from schema.context import Info
from schema.gaps import (
    KnowledgeDraft,
    KnowledgeDraftPayload,
    KnowledgeTopic,
    KnowledgeTopicPayload,
)
from schema.payloads import mutation
from schema.sessions import ImprovementSession, SessionPayload
from services.gaps import drafts, topics, writing
from services.sessions import cards, draft_checks


def _payload(draft: rows.KnowledgeDraft) -> KnowledgeDraftPayload:
    return KnowledgeDraftPayload(draft=KnowledgeDraft.of(draft))


@strawberry.type
class Mutations:
    @mutation("Write a topic's draft, or write it anew, after `KnowledgeTopic.draftEstimate`.")
    async def knowledge_draft_write(
        self, info: Info, topic: ID, confirmed_usd: Decimal, knowledge_base: ID | None = None
    ) -> KnowledgeDraftPayload:
        confirmed = to_nanos(confirmed_usd)
        return _payload(
            await info.context.write(writing.start_draft, topic, confirmed, knowledge_base)
        )

    @mutation("Replace a draft's text. Its checks become void.")
    async def knowledge_draft_edit(
        self, info: Info, id: ID, revision: int, text: str
    ) -> KnowledgeDraftPayload:
        return _payload(await info.context.write(drafts.edit_draft, id, revision, text))

    @mutation("Add a draft as a document, which covers its topic.")
    async def knowledge_draft_add(
        self, info: Info, id: ID, revision: int, name: str | None = None
    ) -> KnowledgeDraftPayload:
        return _payload(await info.context.write(drafts.add_draft, id, revision, name))

    @mutation("Say which document covers a topic. Null opens it again.")
    async def knowledge_topic_cover(
        self, info: Info, id: ID, document: ID | None = None
    ) -> KnowledgeTopicPayload:
        topic = await info.context.write(topics.cover_topic, id, document)
        return KnowledgeTopicPayload(topic=KnowledgeTopic.of(topic))

    @mutation("Put a topic off for this session, or take it up again.")
    async def session_topic_set_aside(
        self, info: Info, id: ID, topic: ID, aside: bool = True
    ) -> SessionPayload:
        session = await info.context.write(cards.set_topic_aside, id, topic, aside)
        return SessionPayload(session=ImprovementSession.of(session))

    @mutation("Check a knowledge draft, after `draftCheckPreview`, from the session's budget.")
    async def session_draft_check(
        self,
        info: Info,
        id: ID,
        draft: ID,
        level: rows.CheckLevel,
        confirmed_usd: Decimal,
        cases: list[ID] | None = None,
        budget_usd: Decimal | None = None,
    ) -> SessionPayload:
        wish = draft_checks.Wish(id, draft, level, cases)
        amounts = to_nanos(confirmed_usd), nanos_or_none(budget_usd)
        session = await info.context.write(draft_checks.start_check, wish, *amounts)
        return SessionPayload(session=ImprovementSession.of(session))
