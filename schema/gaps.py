"""Knowledge gaps, their topics, and drafts of the documents that would fill them."""

from datetime import datetime
from decimal import Decimal

import strawberry

from models import gaps as rows
from models.agents import Agent as AgentRow
from rules.errors import Refusal
from rules.gaps import placeholders
from rules.money import to_usd
from rules.progress import WorkStatus
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.documents import Document
from schema.knowledge import KnowledgeBase
from schema.payloads import Payload, UserError, result
from schema.runs import Run
from schema.spending import Estimate
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.gaps import drafts, topics, writing
from services.spending.caps import spent_on

enum(rows.GapKind, "How a gap showed: a search found nothing, or the classifier said so.")


@strawberry.type(description="A conversation in which the agent lacked knowledge.")
class KnowledgeGap(View[rows.Gap]):
    kind: rows.GapKind = field("How it showed.")
    subject: str = field("What was searched for, or what the classifier called it.")
    question: str = field("What the user asked.")
    created_at: datetime = field("When that was.")

    @resolved("The conversation.")
    async def run(self, info: Info) -> Run | None:
        return await find_node(info, self.row.run_id)


@node_type("kdr", drafts.drafts_by_id)
@strawberry.type(description="A document that a helper drafted, and that only a person adds.")
class KnowledgeDraft(Node, View[rows.KnowledgeDraft]):
    status: WorkStatus = field("How far its latest writing is.")
    reason: str | None = field("Why that stopped. `knowledgeDraftWrite` goes on from there.")
    revision: int = field("Grows with each change of the text. Name it to edit or add.")
    edited: bool = field("Whether a person changed the text.")

    @resolved("Its topic.")
    async def topic(self, info: Info) -> "KnowledgeTopic":
        return await find_node(info, self.row.topic_id)

    @resolved("Where it would be added.")
    async def knowledge_base(self, info: Info) -> KnowledgeBase | None:
        return await find_node(info, self.row.base_id)

    @resolved("The name that its document gets unless another is given.")
    def name(self) -> str:
        return drafts.name_of(self.row)

    @resolved("Markdown. Empty until it is first written.")
    def text(self) -> str:
        return self.row.body

    @resolved("The marks for facts that it lacks, each as `[FILL IN: …]`.")
    def placeholders(self) -> list[str]:
        return placeholders(self.row.body)

    @resolved("Whether a document was added to its knowledge base after it was written.")
    async def stale(self, info: Info) -> bool:
        return (await info.context.load(drafts.standing_of, self.row.id)).stale

    @resolved("Whether it rests on no document that still exists. Check its facts.")
    async def unsupported(self, info: Info) -> bool:
        return not (await info.context.load(drafts.standing_of, self.row.id)).sources

    @resolved("The documents that it took facts from.")
    async def sources(self, info: Info) -> list[Document]:
        found = [await find_node(info, each) for each in self.row.source_documents]
        return [each for each in found if each]

    @resolved("How many questions it was written from.")
    def question_count(self) -> int:
        return len(self.row.asked)

    @resolved("Whether it has been added as a document.")
    def added(self) -> bool:
        return self.row.document_id is not None

    @resolved("What writing it has cost, every time together.")
    async def cost_usd(self, info: Info) -> Decimal:
        return to_usd(await info.context.load(spent_on, self.row.id))


@node_type("top", topics.topics_by_id)
@strawberry.type(description="Gaps that are about the same thing.")
class KnowledgeTopic(Node, View[rows.Topic]):
    @resolved("The subject of its oldest gap.")
    async def title(self, info: Info) -> str:
        return (await info.context.load(topics.facts_of, self.row.id)).title

    @resolved("The agent that lacked it.")
    async def agent(self, info: Info) -> Agent:
        return await find_node(info, self.row.agent_id)

    @resolved("In how many conversations it was lacking.")
    async def gap_count(self, info: Info) -> int:
        return (await info.context.load(topics.facts_of, self.row.id)).gap_count

    @resolved("When it was last asked about.")
    async def last_seen_at(self, info: Info) -> datetime:
        return (await info.context.load(topics.facts_of, self.row.id)).last_seen_at

    @resolved("Its gaps, newest first.")
    async def gaps(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[KnowledgeGap]:
        return await connect(
            info, KnowledgeGap.of, lambda tx: topics.list_gaps(tx, self.row.id), first, after
        )

    @resolved("Whether a document covers it.")
    def covered(self) -> bool:
        return self.row.document_id is not None

    @resolved("That document, if the caller may read it.")
    async def covered_by(self, info: Info) -> Document | None:
        return await find_node(info, self.row.document_id)

    @resolved("When that document was added.")
    async def covered_at(self, info: Info) -> datetime | None:
        document = await find_node(info, self.row.document_id)
        return document.row.updated_at if document else None

    @resolved("Its draft, if one was asked for and the caller may see its knowledge base.")
    async def draft(self, info: Info) -> KnowledgeDraft | None:
        return KnowledgeDraft.maybe(await info.context.find(drafts.drafts_by_topic, self.row.id))

    @resolved("The price of `knowledgeDraftWrite`. Null if `draftBlocked` is not.")
    async def draft_estimate(
        self, info: Info, knowledge_base: strawberry.ID | None = None
    ) -> Estimate | None:
        try:
            plan = await info.context.read(writing.plan_draft, self.row.id, knowledge_base)
        except Refusal:
            return None
        return Estimate(**Estimate.amounts(plan.price))

    @resolved("Why `knowledgeDraftWrite` would be refused.")
    async def draft_blocked(
        self, info: Info, knowledge_base: strawberry.ID | None = None
    ) -> UserError | None:
        try:
            await info.context.read(writing.plan_draft, self.row.id, knowledge_base)
        except Refusal as refusal:
            return UserError.of(refusal)
        return None


@strawberry.type(description="The result of a change to a knowledge draft.")
class KnowledgeDraftPayload(Payload):
    draft: KnowledgeDraft | None = result("The draft.")


@strawberry.type(description="The result of a change to a topic.")
class KnowledgeTopicPayload(Payload):
    topic: KnowledgeTopic | None = result("The topic.")


@extends(Agent)
class AgentTopics(View[AgentRow]):
    @resolved("What it lacked knowledge about, newest first. Needs `runs:view`.")
    async def knowledge_topics(
        self,
        info: Info,
        covered: bool | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[KnowledgeTopic]:
        return await connect(
            info,
            KnowledgeTopic.of,
            lambda tx: topics.list_topics(tx, self.row.id, covered),
            first,
            after,
        )
