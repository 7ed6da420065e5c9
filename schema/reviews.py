"""People's grades, the review queue, and how far judge and people agree."""

from datetime import datetime

import strawberry
from strawberry import ID

from models import reviews as rows
from models.datasets import Dataset as DatasetRow
from models.evals import EvalCase
from models.evals import Try as TryRow
from rules.scores import TryStatus
from schema.cases import Case
from schema.connections import Connection, connect
from schema.context import Info
from schema.datasets import Dataset
from schema.evals import EvalRun
from schema.members import Member, maybe_member
from schema.payloads import Payload, result
from schema.results import CaseResult, Try
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.datasets.queries import revisions_by_id
from services.evals import grades
from services.evals import review_queries as queries
from services.evals.queries import tries_by_case

enum(rows.ReviewReason, "Why a case is in the review queue.")
enum(rows.ReviewState, "`OBSOLETE` is a regression that a changed grade has undone.")


@strawberry.input(description="One try of an eval run.")
class TryInput:
    eval_run: ID = field("The eval run.")
    position: int = field("The position of the case.")
    side: int = field("The number of the side.", default=0)
    number: int = field("The number of the try.", default=0)

    def place(self) -> grades.TryPlace:
        return grades.TryPlace(self.eval_run, self.position, self.side, self.number)


@strawberry.type(description="A person's grade, which confirms or overturns that of a try.")
class HumanGrade(View[rows.HumanGrade]):
    status: TryStatus = field("Passed or failed.")
    note: str | None = field("Why.")
    created_at: datetime = field("When it was first given.")

    @resolved("Who gave it.")
    async def graded_by(self, info: Info) -> Member | None:
        return await maybe_member(info, self.row.graded_by)


@node_type("rvw", queries.review_items_by_id)
@strawberry.type(description="A case of an eval run that a person should look at.")
class ReviewItem(Node, View[rows.ReviewItem]):
    reason: rows.ReviewReason = field("How it came here.")
    state: rows.ReviewState = field("Whether it still waits.")
    note: str | None = field("What the person who settled it found.")
    created_at: datetime = field("When it arrived.")
    settled_at: datetime | None = field("When it was settled.")

    @resolved("Who settled it.")
    async def settled_by(self, info: Info) -> Member | None:
        return await maybe_member(info, self.row.settled_by)

    @resolved("The eval run.")
    async def eval_run(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.eval_run_id)

    @resolved("The case with its tries.")
    async def result(self, info: Info) -> CaseResult:
        place = (self.row.eval_run_id, self.row.position)
        found = CaseResult.of(await info.context.load(queries.results_at, place))
        found.case = Case.of(await info.context.load(revisions_by_id, found.row.revision_id))
        tries = await info.context.load(tries_by_case, place)
        found.tries = [await Try.alone(info, each) for each in tries]
        return found


@strawberry.type(description="How often people agreed with grades that the judge decided.")
class JudgeAgreement(View[queries.Agreement]):
    compared: int = field("The answers whose grade a person confirmed or overturned.")
    agreed: int = field("Those that were confirmed.")
    too_lenient: int = field("Those that the judge passed and a person failed.")
    too_strict: int = field("Those that the judge failed and a person passed.")
    share: float | None = field("`agreed` of `compared`. Null if nothing was compared.")
    text: str = field("The same as a sentence.")


@extends(Try)
class TryGrade(View[TryRow]):
    @resolved("What a person made of its grade.")
    async def human_grade(self, info: Info) -> HumanGrade | None:
        answer = grades.answer_of(self.row)
        return HumanGrade.maybe(await info.context.find(queries.grades_by_answer, answer))


@extends(CaseResult)
class ResultReview(View[EvalCase]):
    @resolved("Its item in the review queue, if it has one.")
    async def review(self, info: Info) -> ReviewItem | None:
        place = (self.row.eval_run_id, self.row.position)
        return ReviewItem.maybe(await info.context.find(queries.review_items_at, place))


@extends(Dataset)
class DatasetReviews(View[DatasetRow]):
    @resolved("The review queue, oldest first. A `state` of null gives all items.")
    async def review_queue(
        self,
        info: Info,
        first: int | None = None,
        after: str | None = None,
        state: rows.ReviewState | None = rows.ReviewState.OPEN,
    ) -> Connection[ReviewItem]:
        return await connect(
            info,
            ReviewItem.of,
            lambda tx: queries.list_review_items(tx, self.row.id, state),
            first,
            after,
        )

    @resolved("How often its judge and people agreed.")
    async def judge_agreement(self, info: Info) -> JudgeAgreement:
        return JudgeAgreement.of(await info.context.load(queries.agreement_by_dataset, self.row.id))


@strawberry.type(description="The result of a person's grade.")
class GradePayload(Payload):
    graded: Try | None = result("The try.")
    eval_run: EvalRun | None = result("Its eval run, with the figures that now hold.")


@strawberry.type(description="The result of a change to the review queue.")
class ReviewItemPayload(Payload):
    item: ReviewItem | None = result("The item.")
