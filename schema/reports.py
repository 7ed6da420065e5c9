"""Evaluations by selector, and their reports."""

from datetime import datetime
from decimal import Decimal
from typing import cast

import strawberry

from models import reports as rows
from rules import reports
from rules.errors import invalid
from rules.progress import WorkStatus
from schema.comparisons import Rate
from schema.context import Info
from schema.evals import EvalRun, RetrievalSummary
from schema.payloads import Payload, result
from schema.spending import Estimate
from schema.views import Node, View, enum, field, node_type, resolved
from services.evals.queries import eval_runs_by_parent
from services.reports import history
from services.work.paging import DEFAULT_PAGE, MAX_PAGE

enum(reports.EvalType, "Whether a knowledge base's search or an agent's answers are tested.")
enum(reports.CaseStatus, "How a case ended. `PASS_REVIEW` asks for a look.", "ReportCaseStatus")
enum(history.Cleanup, "`TRIM` keeps the newest report of each configuration.", "ReportCleanupMode")


@strawberry.type(description="One case in a report.")
class ReportCase:
    id: str = field("The case's key.")
    dataset: str = field("The name of its dataset.")
    input: str = field("The question.")
    status: reports.CaseStatus = field("How it ended.")
    duration_ms: int = field("The time that answering and grading took.")
    tags: list[str] = field("Its tags.")
    reasons: list[str] = field("Why it did not simply pass.")
    output: str | None = field("The agent's answer.")
    documents: list[str] = field("The documents that searches found, in order of rank.")


@strawberry.type(description="A case whose status differs between two reports.")
class ReportCaseChange:
    id: str = field("The case's key.")
    dataset: str = field("The name of its dataset.")
    input: str = field("The question.")
    status: reports.CaseStatus | None = field("In this report, if it has the case.")
    other_status: reports.CaseStatus | None = field("In the other report, if it has the case.")


@strawberry.type(description="What an evaluation came to.")
class ReportTotals(View[reports.Totals]):
    total: int = field("The cases that ran.")
    passed: int = field("Those that passed.")
    failed: int = field("Those that failed.")
    errors: int = field("Those without an answer or a grade.")
    review: int = field("Passes that a person should look at.")
    skipped: int = field("Cases that were left out after the first failure.")
    rate: Rate = field("The pass rate.")
    retrieval: RetrievalSummary | None = field("Hit rate, recall and rank.")
    scheduled_children: int = field("The child processes that the command started.")
    max_running_children: int = field("The most of them at one time.")
    wall_duration_ms: float = field("The time since it was last started or resumed.")
    summed_case_duration_ms: float = field("The durations of its cases, added up.")

    @resolved("What it cost.")
    def cost_usd(self) -> Decimal:
        return Decimal(f"{self.row.cost_usd:.9f}")


@strawberry.type(description="A second report beside a first.")
class ReportComparison:
    other: "Evaluation" = field("The second report.")
    changes: list[ReportCaseChange] = field("The cases whose status differs.")


@node_type("evn", history.evaluations_by_id)
@strawberry.type(description="The eval runs of one selector, and their report.")
class Evaluation(Node, View[rows.Evaluation]):
    type: reports.EvalType = field("What it tests.")
    scope: str | None = field("The knowledge base or agent, or null for all.")
    genre: str | None = field("The case tag, or null for all.")
    case_key: str | None = field("The one case that it asks, if it was narrowed to one.")
    status: WorkStatus = field("How far it is.")
    has_report: bool = field("Whether the history holds its report.")
    created_at: datetime = field("When it was started.")

    @resolved("Its figures, once it has ended.")
    def totals(self) -> ReportTotals | None:
        return ReportTotals.maybe(self.row.totals)

    @resolved("One sentence: the pass rate once it has ended, or else why it has not.")
    def message(self) -> str:
        row = self.row
        if row.status is WorkStatus.COMPLETED and row.totals:
            return f"The evaluation has ended: {row.totals.rate.text}."
        return row.reason or f"The evaluation is {row.status}."

    @resolved("One for each dataset. They go one after another: subscribe to them for progress.")
    async def eval_runs(self, info: Info) -> list[EvalRun]:
        return [EvalRun.of(x) for x in await info.context.load(eval_runs_by_parent, self.row.id)]

    @resolved("Up to 1,000 cases of its report file, in input order.")
    async def cases(
        self,
        info: Info,
        first: int = DEFAULT_PAGE,
        skip: int = 0,
        status: reports.CaseStatus | None = None,
    ) -> list[ReportCase] | None:
        if not 0 <= first <= MAX_PAGE or skip < 0:
            raise invalid(f"A page holds at most {MAX_PAGE:,} items.", "first")
        report = await info.context.read(history.read_report, self.row.id)
        cases = [case for case in report.cases if status in (None, case.status)]
        return cast(list[ReportCase], cases[skip : skip + first])

    @resolved("Another report beside this one.")
    async def compare_report(self, info: Info, id: strawberry.ID) -> ReportComparison | None:
        other = await info.context.read(history.require_evaluation, id)
        changes = await info.context.read(history.compare_reports, self.row.id, other.id)
        return ReportComparison(
            other=Evaluation.of(other), changes=cast(list[ReportCaseChange], changes)
        )


@strawberry.type(description="What an evaluation would ask and cost.")
class EvaluationEstimate(Estimate):
    cases: int = field("The cases that match.")
    datasets: list[str] = field("The names of their datasets.")
    priced: bool = field("False if the amounts leave out a model whose price is not known.")


@strawberry.type(description="The result of starting an evaluation.")
class EvaluationPayload(Payload):
    evaluation: Evaluation | None = result("The evaluation.")


@strawberry.type(description="The result of cleaning up reports.")
class ReportCleanupPayload(Payload):
    deleted: int | None = result("The number of reports that were deleted.")
