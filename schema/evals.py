"""Eval runs."""

from datetime import datetime
from decimal import Decimal
from typing import cast

import strawberry

from models import evals as rows
from models.agents import Agent as AgentRow
from models.datasets import Dataset as DatasetRow
from rules import rates
from rules.money import to_usd
from rules.pairs import Outcome
from rules.progress import WorkStatus
from rules.scores import TryStatus
from rules.verdict import smallest_gain
from schema.agents import Agent
from schema.comparisons import Comparison, Rate
from schema.connections import Connection, connect
from schema.context import Info
from schema.datasets import Dataset
from schema.payloads import Payload, result
from schema.results import CaseResult, fill
from schema.spending import Estimate, usd_or_none
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.datasets.browsing import CaseFilter
from services.evals import lifecycle, planning, queries, regrading
from services.spending.ledger import cost_of

enum(WorkStatus, "How far background work is. Paused and failed work can be resumed.")
enum(rows.EvalKind, "Why an eval run was started.")


@strawberry.type(description="The pass rate of one check or criterion.")
class CriterionRate:
    name: str = field("The check or criterion.")
    rate: Rate = field("Its rate on first tries.")


@strawberry.type(description="How well searches found the documents that cases expect.")
class RetrievalSummary:
    cases: int = field("The answered cases that expect documents.")
    hit_rate: float = field("The share of them for which one was found.")
    recall: float = field("The mean share of the expected documents that were found.")
    mean_reciprocal_rank: float = field("The mean of 1 ÷ the rank of the first one.")


@strawberry.type(description="How much moved between two answers to each case.")
class Stability:
    cases: int = field("The cases that were asked twice.")
    undecided: int = field("Those with a try that is incomplete or ungraded.")
    answers_changed: int = field("Of the others, those whose two answers differ in wording.")
    grades_changed: int = field("Those that passed once and failed once.")
    unsteady: list[str] = field("Their keys.")
    summary: str = field("The result in one sentence.")


@strawberry.type(description="What catching up on a run's undecided tries would cost.")
class RestEstimate(Estimate):
    tries: int = field("The tries that lack an answer or a grade.")
    priced: bool = field("False if the amounts leave out a model whose price is not known.")

    @staticmethod
    def of(rest: regrading.Rest) -> "RestEstimate":
        return RestEstimate(**Estimate.amounts(rest.price), tries=rest.tries, priced=rest.priced)


@strawberry.type(description="One of those that answer the cases. Its figures come at the end.")
class EvalSide(View[rows.Side]):
    number: int = field("From 0, which is the baseline of a comparison.")
    name: str = field('Such as "v2" or "v2 + 1 suggestion".')
    comparison: Comparison | None = field("The verdict on it against the baseline.")

    @resolved("Its pass rate on first tries.")
    def rate(self) -> Rate | None:
        return Rate.of(self.row.summary.rate) if self.row.summary else None

    @resolved("Its pass rate for each check and criterion.")
    def by_criterion(self) -> list[CriterionRate]:
        counts = self.row.summary.by_criterion if self.row.summary else {}
        return [CriterionRate(name=k, rate=Rate.of(rates.Rate(*v))) for k, v in counts.items()]

    @resolved("What its answers and their grading cost.")
    def cost_usd(self) -> Decimal | None:
        return to_usd(self.row.summary.cost) if self.row.summary else None

    @resolved("The mean cost of its first answers, without grading. A reused one counts in full.")
    def cost_per_answer_usd(self) -> Decimal | None:
        return usd_or_none(self.row.summary.answer_cost) if self.row.summary else None

    @resolved("The median time of an answer.")
    def median_latency_ms(self) -> int | None:
        return self.row.summary.median_latency_ms if self.row.summary else None

    @resolved("The keys of the must-pass cases whose first try failed.")
    def failed_must_pass(self) -> list[str]:
        return list(self.row.summary.failed_must_pass) if self.row.summary else []

    @resolved("First tries that an identical side supplied, less than a day before.")
    def reused_tries(self) -> int | None:
        return self.row.summary.reused if self.row.summary else None

    @resolved("Tool calls that were recorded and not executed.")
    def intended_calls(self) -> int | None:
        return self.row.summary.intended_calls if self.row.summary else None

    @resolved("Those of them that the case's recording had no result for.")
    def unrecorded_calls(self) -> int | None:
        return self.row.summary.unrecorded_calls if self.row.summary else None

    @resolved("Hit rate, recall and rank, if cases expect documents.")
    def retrieval(self) -> RetrievalSummary | None:
        return cast(RetrievalSummary | None, self.row.summary and self.row.summary.retrieval)


@node_type("evr", queries.eval_runs_by_id)
@strawberry.type(description="Sides that answer a dataset's cases and are graded.")
class EvalRun(Node, View[rows.EvalRun]):
    kind: rows.EvalKind = field("Why it was started.")
    status: WorkStatus = field("How far it is.")
    reason: str | None = field("Why it paused or failed.")
    dataset_version: int = field("The version whose cases it asks.")
    case_count: int = field("The cases that it asks.")
    tries_done: int = field("Tries that have ended.")
    tries_planned: int = field("Tries in all. It grows as differing cases are asked again.")
    comparison: Comparison | None = field("The verdict on two sides, once it has ended.")
    stability: Stability | None = field("The result of a stability run, once it has ended.")
    regrading: bool = field("Whether the judge is grading undecided answers again.")
    created_at: datetime = field("When it was started.")
    finished_at: datetime | None = field("When it ended.")

    @resolved("The agent that answers. Retrieval cases have none.")
    async def agent(self, info: Info) -> Agent | None:
        return await find_node(info, self.row.agent_id)

    @resolved("The dataset that it asks.")
    async def dataset(self, info: Info) -> Dataset:
        return await find_node(info, self.row.dataset_id)

    @resolved("Its sides.")
    async def sides(self, info: Info) -> list[EvalSide]:
        return [EvalSide.of(x) for x in await info.context.load(queries.sides_by_run, self.row.id)]

    @resolved("What it has cost so far.")
    async def cost_usd(self, info: Info) -> Decimal:
        return to_usd(await info.context.load(cost_of, self.row.id))

    @resolved("Whether its state lets `evalRunResume` go on with it.")
    def resumable(self) -> bool:
        working = self.row.status.under_way
        return lifecycle.can_resume(self.row) and not working and not lifecycle.is_step(self.row)

    @resolved("The estimate for `evalRunResume`.")
    async def resume_estimate(self, info: Info) -> RestEstimate | None:
        return RestEstimate.of(await info.context.read(regrading.estimate_rest, self.row.id))

    @resolved("The estimate for `evalRunRegrade`.")
    async def regrade_estimate(self, info: Info) -> RestEstimate | None:
        return RestEstimate.of(await info.context.read(regrading.estimate_rest, self.row.id, True))

    @resolved(
        "Its cases in order; with `status`, those with such a try. `tag` and `text` work as in "
        "`Dataset.cases`. Needs `runs:view`."
    )
    async def results(
        self,
        info: Info,
        first: int | None = None,
        after: str | None = None,
        outcome: Outcome | None = None,
        status: TryStatus | None = None,
        left_out: bool | None = None,
        position: int | None = None,
        tag: str | None = None,
        text: str | None = None,
    ) -> Connection[CaseResult]:
        cases = CaseFilter(tag=tag, text=text)
        wanted = queries.ResultFilter(outcome, status, left_out, position, cases)
        page = await connect(
            info,
            CaseResult.of,
            lambda tx: queries.list_results(tx, self.row.id, wanted),
            first,
            after,
        )
        await fill(info, page.nodes)
        return page


@strawberry.type(description="What an eval run would ask and cost.")
class EvalEstimate(Estimate):
    cases: int = field("The cases that it would ask.")
    left_out: int = field("Held-out cases that cannot count.")
    sides: list[str] = field("The names of its sides.")
    reused: int = field("Baseline answers that an earlier run supplies.")
    priced: bool = field("False if the amounts leave out a model whose price is not known.")
    warnings: list[str] = field("What about its cases will spoil the result.")
    smallest_gain: float | None = field("The smallest rise in pass rate that it could prove.")

    @staticmethod
    def of(plan: planning.Plan) -> "EvalEstimate":
        return EvalEstimate(
            **Estimate.amounts(plan.price),
            cases=plan.asked,
            reused=plan.reused,
            warnings=plan.warnings,
            priced=plan.priced,
            left_out=len(plan.cases) - plan.asked,
            sides=[side.name for side in plan.sides],
            smallest_gain=smallest_gain(plan.asked) if len(plan.sides) > 1 else None,
        )


@strawberry.type(description="The result of a change to an eval run.")
class EvalRunPayload(Payload):
    eval_run: EvalRun | None = result("The eval run.")


@extends(Agent, Dataset)
class Evaluated(View[AgentRow | DatasetRow]):
    @resolved("Its eval runs, newest first.")
    async def eval_runs(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[EvalRun]:
        ids = (self.row.id, None) if isinstance(self.row, AgentRow) else (None, self.row.id)
        return await connect(
            info, EvalRun.of, lambda tx: queries.list_eval_runs(tx, *ids), first, after
        )


@extends(Dataset)
class DatasetEvalEstimate(View[DatasetRow]):
    @resolved("The estimate for `evalRunStart` with the same arguments.")
    async def eval_estimate(
        self,
        info: Info,
        compare: bool = False,
        version: int | None = None,
        models: list[str] | None = None,
        stability: bool = False,
        fresh: bool = False,
    ) -> EvalEstimate | None:
        wish = planning.Wish(version, compare, models or (), stability, fresh)
        plan = await info.context.read(planning.plan_ordinary, self.row.id, wish)
        return EvalEstimate.of(plan)
