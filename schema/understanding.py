"""What a session's Understand step found."""

from collections import Counter
from datetime import datetime

import strawberry

from models import gaps as rows
from models.sessions import ImprovementSession as SessionRow
from rules.conversation import Thumb
from rules.gaps import Cause
from schema.connections import Connection, connect
from schema.context import Info
from schema.documents import Document
from schema.gaps import KnowledgeTopic
from schema.results import Score
from schema.runs import Run
from schema.sessions import ImprovementSession
from schema.views import View, enum, extends, field, find_node, resolved
from services.sessions import cards

enum(Cause, "Why an answer went wrong, if it did.", "AnswerCause")


@strawberry.type(description="An answer that Understand sorted. Credentials are redacted.")
class SortedAnswer(View[cards.Example]):
    is_test_question: bool = field("Whether it failed a test, and is no real conversation.")
    question: str = field("What was asked.")
    answer: str = field("What the agent said, or the error that it ended with.")
    comments: list[str] = field("What people wrote with their ratings.")
    rating: Thumb | None = field("Down if anyone rated it down.")
    grades: list[Score] = field("For a test answer, the grade of each check and criterion.")
    cause: Cause = field("Its cause.")
    why: str = field("Why it was sorted there.")

    @resolved("The run.")
    async def run(self, info: Info) -> Run | None:
        return await find_node(info, self.row.run_id)


async def _examples(info: Info, leader: rows.SortedAnswer) -> list[cards.Example]:
    return await info.context.load(cards.examples_by_card, (leader.session_id, leader.card or ""))


@strawberry.type(description="The answers of one topic, or to one question.")
class AnswerCard(View[rows.SortedAnswer]):
    id: strawberry.ID = field("Tells cards apart.")

    @resolved("The question of its first answer.")
    async def question(self, info: Info) -> str:
        return (await _examples(info, self.row))[0].question

    @resolved("The cause of its first answer.")
    async def cause(self, info: Info) -> Cause:
        return (await _examples(info, self.row))[0].cause

    @resolved("The topic that was missing.")
    async def topic(self, info: Info) -> KnowledgeTopic | None:
        return await find_node(info, self.row.topic_id)

    @resolved("The document that has the answer, if the caller may read it.")
    async def document(self, info: Info) -> Document | None:
        return await find_node(info, (await _examples(info, self.row))[0].document_id)

    @resolved("When that document was added.")
    async def covered_at(self, info: Info) -> datetime | None:
        document = await find_node(info, (await _examples(info, self.row))[0].document_id)
        return document.row.updated_at if document else None

    @resolved("Its answers.")
    async def answers(self, info: Info) -> list[SortedAnswer]:
        return [SortedAnswer.of(each) for each in await _examples(info, self.row)]


@strawberry.type(description="A session's answers by cause: those that the caller may read.")
class Understanding(View[SessionRow]):
    sorted: bool = field("Whether the sorting has ended.")
    counts: strawberry.Private[Counter[Cause | None]]

    @resolved("What went wrong with the classifier, if anything did.")
    def problem(self) -> str | None:
        return self.row.sorting_problem

    @resolved("The counts in one sentence.")
    def summary(self) -> str:
        return cards.summary_of(self.counts)

    @resolved("All answers, with those that still wait for the classifier.")
    def answers(self) -> int:
        return self.counts.total()

    @resolved("Those to fix in the agent, failed test answers included.")
    def agent_fault(self) -> int:
        return self.counts[Cause.AGENT_FAULT]

    @resolved("Those that lacked knowledge which no document has yet.")
    def missing_knowledge(self) -> int:
        return self.counts[Cause.MISSING_KNOWLEDGE]

    @resolved("Those that a later document covers.")
    def covered(self) -> int:
        return self.counts[Cause.COVERED]

    @resolved("Those that were rated up, or in which the classifier found no fault.")
    def no_problem(self) -> int:
        return self.counts[Cause.NO_PROBLEM]

    @resolved("Those whose cause is not known. The improver reads them too.")
    def unclassified(self) -> int:
        return self.counts[Cause.UNCLASSIFIED]

    @resolved("The answers as cards, once they are sorted.")
    async def cards(
        self,
        info: Info,
        cause: Cause | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[AnswerCard]:
        return await connect(
            info, AnswerCard.of, lambda tx: cards.list_cards(tx, self.row.id, cause), first, after
        )


@strawberry.type(description="A topic that a session found missing.")
class SessionTopic(View[cards.SessionTopic]):
    answers: int = field("How many of the session's answers lacked it.")
    set_aside: bool = field("Whether a person put it off for this session.")

    @resolved("The topic.")
    def topic(self) -> KnowledgeTopic:
        return KnowledgeTopic.of(self.row.topic)


@extends(ImprovementSession)
class SessionUnderstanding(View[SessionRow]):
    @resolved("What Understand found.")
    async def understanding(self, info: Info) -> Understanding:
        view = Understanding.of(self.row)
        view.counts = await info.context.load(cards.counts_of, self.row.id)
        return view

    @resolved("The topics that it found missing, the most asked first.")
    async def topics(self, info: Info) -> list[SessionTopic]:
        found = await info.context.load(cards.topics_by_session, self.row.id)
        return [SessionTopic.of(each) for each in found]
