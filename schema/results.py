"""What each case of an eval run came to."""

import asyncio
from decimal import Decimal

import strawberry

from models import evals as rows
from rules.money import to_usd
from rules.pairs import Outcome
from rules.scores import TryStatus, needs_review
from schema.cases import Case
from schema.context import Info
from schema.runs import Run
from schema.views import View, enum, field, find_node, resolved
from services.datasets.queries import revisions_by_id
from services.evals.queries import tries_by_case
from services.runs.queries import runs_by_id

enum(TryStatus, "How a try ended. The last two are undecided.")
enum(Outcome, "What the tries of two sides say about a case.", "CaseOutcome")
enum(rows.Exclusion, "Why a held-out case is left out of a check.")


@strawberry.type(description="The grade of one check or criterion.")
class Score:
    name: str = field("The check or criterion.")
    passed: bool = field("Whether it was met.")
    reason: str = field("Why.")
    value: float | None = field("A measure, where it has one.")
    optional: bool = field("Whether failing it only asks for a review.")
    judged: bool = field("Whether the judge gave it.")
    unsure: bool = field("Whether the judge was unsure.")
    quotes: list[str] = field("The judge's quotes that were found in the answer.")


@strawberry.type(description="One answer to a case, with its grades.")
class Try(View[rows.Try]):
    side: int = field("The number of the side that answered.")
    number: int = field("0 for the first try; 1 and 2 confirm it.")
    overturned: TryStatus | None = field("A person's grade, if one overturned it.")
    scores: list[Score] = field("Its grades.")
    error: str | None = field("Why it has no answer or no grade.")
    latency_ms: int | None = field("The time that the answer took, without waits.")
    duration_ms: int = field("The time that answering and grading took, with their waits.")
    reused: bool = field("Whether an earlier run supplied it.")
    intended_calls: int = field("Tool calls that were recorded and not executed.")
    unrecorded_calls: int = field("Those of them that the case's recording had no result for.")
    documents: list[str] = field("The documents that searches found, in order of rank.")
    run: Run | None = field("The answer.")

    @staticmethod
    async def alone(info: Info, row: rows.Try) -> "Try":
        """One that is not on a page, which `fill` completes."""
        view = Try.of(row)
        view.run = await find_node(info, row.run_id)
        return view

    @resolved("How it counts: a person's grade, or else how it ended.")
    def status(self) -> TryStatus:
        return self.row.counted

    @resolved("How it ended, whatever a person made of it.")
    def graded_status(self) -> TryStatus:
        return self.row.status

    @resolved("Whether it passed with a signal that a person should look.")
    def needs_review(self) -> bool:
        row = self.row
        return row.status is TryStatus.PASSED and not row.overturned and needs_review(row.scores)

    @resolved("What the answer and its grading cost.")
    def cost_usd(self) -> Decimal:
        return to_usd(self.row.cost + self.row.grading_cost)


@strawberry.type(description="One case in an eval run.")
class CaseResult(View[rows.EvalCase]):
    position: int = field("Its place in the run, from 0.")
    exclusion: rows.Exclusion | None = field("Why it was not asked.")
    outcome: Outcome | None = field("What the comparison made of it.")

    case: Case = field("The case as it was asked.")
    tries: list[Try] = field("Its tries, by side.")


async def fill(info: Info, results: list[CaseResult]) -> None:
    """Give a page its cases, tries and answers at once: awaiting each field costs far more."""
    if not results:
        return
    revisions, tries = await asyncio.gather(
        info.context.read(revisions_by_id, [result.row.revision_id for result in results]),
        info.context.read(tries_by_case, [(r.row.eval_run_id, r.row.position) for r in results]),
    )
    answers = [each.run_id for found in tries.values() for each in found if each.run_id]
    runs = await info.context.read(runs_by_id, answers)
    for result in results:
        row = result.row
        result.case = Case.of(revisions[row.revision_id])
        result.tries = [Try.of(each) for each in tries[row.eval_run_id, row.position]]
        for each in result.tries:
            each.run = Run.maybe(runs.get(each.row.run_id or ""))
