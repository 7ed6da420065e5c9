"""A session's attempts."""

from decimal import Decimal

import strawberry

from models import sessions as rows
from rules.comparison import Verdict
from rules.errors import Refusal
from rules.money import to_usd
from rules.scores import TryStatus
from rules.sessions import attempts as rules
from schema.cases import Case
from schema.context import Info
from schema.evals import EvalRun
from schema.members import Member
from schema.requests import HelperRequest
from schema.spending import Estimate
from schema.suggestions import Suggestion
from schema.views import View, enum, field, find_node, resolved
from services.sessions import attribution, money, reports
from services.suggestions.queries import suggestions_by_request

enum(reports.Phase, "The parts of a test.", "TestPhase")


@strawberry.type(description="How far one phase of a test is.")
class PhaseProgress:
    phase: reports.Phase = field("The phase.")
    done: int = field("Tries that are through it.")
    total: int = field("Tries in all, as far as known.")


@strawberry.type(description="How far a test is.")
class TestProgress(View[reports.TestProgress]):
    phases: list[PhaseProgress] = field("Asking, grading and asking again.")
    answered_by_side: list[int] = field("First answers by the baseline and by the candidate.")


@strawberry.type(description="One of an attempt's changes.")
class AttemptChange:
    suggestion: Suggestion = field("The change.")
    selected: bool = field("Whether it is, or was, part of the test.")
    alone_id: strawberry.Private[str | None]

    @resolved("The eval run that measured it by itself, if that was asked for.")
    async def alone(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.alone_id)


@strawberry.type(description="One round of writing changes and testing them, on its own split.")
class Attempt(View[rows.Attempt]):
    number: int = field("From 1.")
    note: str = field("What a person told the improver.")
    verdict: Verdict | None = field("The verdict of its test.")
    ended: bool = field("Whether it is over: tested, given up, or with nothing to change.")

    @resolved("How many questions its test asks.", name="heldOut")
    def held_out_count(self) -> int:
        return len(self.row.held_out)

    @resolved("The improver's request: what it read, and the ideas that were not added.")
    async def request(self, info: Info) -> HelperRequest | None:
        return await find_node(info, self.row.request_id)

    @resolved("Its changes.")
    async def changes(self, info: Info) -> list[AttemptChange]:
        found = await info.context.load(suggestions_by_request, self.row.request_id or "")
        return [
            AttemptChange(
                suggestion=Suggestion.of(each),
                selected=each.id in self.row.selected,
                alone_id=self.row.attribution.get(each.id),
            )
            for each in found
        ]

    @resolved("Its test.")
    async def test(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.test_run_id)

    @resolved("The inconclusive test that `test` repeats.")
    async def first_test(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.first_test_run_id)

    @resolved("How far its test is.")
    async def test_progress(self, info: Info) -> TestProgress | None:
        return TestProgress.maybe(
            await info.context.read(reports.progress_of_test, self.row.test_run_id or "")
        )

    @resolved("Who started its test, or took it over.")
    async def tested_by(self, info: Info) -> Member | None:
        return await find_node(info, self.row.tested_by)

    @resolved("What it came to, in a sentence.")
    async def summary(self, info: Info) -> str | None:
        own, _ = await self._results(info)
        return own.text if own else None

    @resolved("Whether it ranks first: by verdict, then by net fixes for each question.")
    async def is_best(self, info: Info) -> bool:
        own, results = await self._results(info)
        return own is not None and own == rules.best(results)

    @resolved("Whether it has a measurement, and so can be selected.")
    async def selectable(self, info: Info) -> bool:
        own, _ = await self._results(info)
        return own is not None and own.selectable

    @resolved("What a person should know before taking it.")
    async def cautions(self, info: Info) -> list[str]:
        own, results = await self._results(info)
        return rules.cautions(own, results) if own else []

    @resolved("What writing and testing its changes cost.")
    async def cost_usd(self, info: Info) -> Decimal:
        charges = await info.context.load(money.charges_by_session, self.row.session_id)
        own = (rows.Expense.CHANGES, rows.Expense.TEST)
        return to_usd(
            sum(cost for c, cost in charges if c.attempt == self.row.number and c.expense in own)
        )

    @resolved("The estimate for `sessionAttribute`. Null where that would be refused.")
    async def attribution_estimate(self, info: Info) -> Estimate | None:
        try:
            planned = await info.context.read(
                attribution.plan_attribution, self.row.session_id, self.row.number
            )
        except Refusal:
            return None
        note = await info.context.read(money.budget_note, planned.session, planned.price)
        return Estimate.of_step(planned.price, len(self.row.held_out), note)

    async def _results(self, info: Info) -> tuple[rules.Result | None, list[rules.Result]]:
        results = await info.context.load(reports.session_results, self.row.session_id)
        return next((each for each in results if each.number == self.row.number), None), results


@strawberry.type(description="How one side graded a question in one attempt.")
class NoisyGrades:
    attempt: int = field("The attempt's number.")
    side: int = field("0 for today's agent, and 1 for the changed one.")
    statuses: list[TryStatus] = field("Its tries.")


@strawberry.type(description="A question that was graded differently when nothing had changed.")
class NoisyQuestion(View[reports.NoisyCase]):
    @resolved("The question.")
    def case(self) -> Case:
        return Case.of(self.row.case)

    @resolved("Its grades.")
    def grades(self) -> list[NoisyGrades]:
        return [
            NoisyGrades(attempt=a, side=s, statuses=statuses) for a, s, statuses in self.row.grades
        ]


@strawberry.type(description="Whether the test itself was unsteady.")
class Noise(View[reports.Noise]):
    compared_attempts: bool = field("Whether two attempts shared five questions to compare.")

    @resolved("The questions that were, up to 200. Empty if the test was steady.")
    def questions(self) -> list[NoisyQuestion]:
        return [NoisyQuestion.of(each) for each in self.row.cases]

    @resolved("What makes a test steady, if this one was not.")
    def advice(self) -> list[str]:
        return list(rules.STEADYING) if self.row.cases else []
