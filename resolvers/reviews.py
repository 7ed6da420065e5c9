"""People's grades and the review queue."""

import strawberry
from strawberry import ID

from models.evals import Try as TryRow
from schema.context import Info
from schema.payloads import mutation
from schema.results import Try
from schema.reviews import GradePayload, ReviewItem, ReviewItemPayload, TryInput
from schema.views import find_node
from services.evals import grades, review


@strawberry.type
class Mutations:
    @mutation("Replace a try's grade. Verdicts, suites and gates follow at once, at no cost.")
    async def grade_overturn(
        self, info: Info, of: TryInput, passed: bool, note: str
    ) -> GradePayload:
        graded = await info.context.write(grades.overturn, of.place(), passed, note)
        return await _payload(info, graded)

    @mutation("Say that a try's grade is right. It counts towards the judge's agreement.")
    async def grade_confirm(
        self, info: Info, of: TryInput, note: str | None = None
    ) -> GradePayload:
        return await _payload(info, await info.context.write(grades.confirm, of.place(), note))

    @mutation("Take back the overturning or confirmation of a try's grade.")
    async def grade_withdraw(self, info: Info, of: TryInput) -> GradePayload:
        return await _payload(info, await info.context.write(grades.withdraw, of.place()))

    @mutation("Put a case that has a failed try into the review queue.")
    async def review_send(self, info: Info, eval_run: ID, position: int) -> ReviewItemPayload:
        item = await info.context.write(review.send_to_review, eval_run, position)
        return ReviewItemPayload(item=ReviewItem.of(item))

    @mutation("Close an item of the review queue. The improver reads notes on training cases.")
    async def review_settle(self, info: Info, id: ID, note: str) -> ReviewItemPayload:
        item = await info.context.write(review.settle, id, note)
        return ReviewItemPayload(item=ReviewItem.of(item))


async def _payload(info: Info, graded: TryRow) -> GradePayload:
    run = await find_node(info, graded.eval_run_id)
    return GradePayload(graded=await Try.alone(info, graded), eval_run=run)
