"""Evaluations and the history of their reports. All of it needs `ROLE_KNOWLEDGE_ADMIN`."""

from decimal import Decimal

import strawberry

from rules.money import to_nanos
from rules.reports import EvalType, Selector
from rules.results import DEFAULT_CONCURRENCY, RunOptions
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.reports import Evaluation, EvaluationEstimate, EvaluationPayload, ReportCleanupPayload
from schema.views import resolved
from services.reports import evaluations, history, selecting


@strawberry.type
class Queries:
    @resolved("Reports, newest first. `scope` names a target and `genre` a case tag.")
    async def reports(
        self,
        info: Info,
        type: EvalType = EvalType.RETRIEVAL,
        scope: str | None = None,
        genre: str | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[Evaluation]:
        return await connect(
            info,
            Evaluation.of,
            lambda tx: history.list_reports(tx, type, scope, genre),
            first,
            after,
        )

    @resolved("The estimate for `evaluationRun` with the same arguments.")
    async def evaluation_estimate(
        self,
        info: Info,
        type: EvalType = EvalType.RETRIEVAL,
        scope: str | None = None,
        genre: str | None = None,
    ) -> EvaluationEstimate | None:
        selected = await info.context.read(selecting.select_runs, Selector(type, scope, genre))
        return EvaluationEstimate(
            **EvaluationEstimate.amounts(selected.price),
            cases=sum(plan.asked for plan in selected.plans),
            datasets=[plan.dataset.name for plan in selected.plans],
            priced=all(plan.priced for plan in selected.plans),
        )


@strawberry.type
class Mutations:
    @mutation(
        "Run the matching cases and write a report. Its `message` then gives the pass rate. "
        "`confirmedUsd` is the `atMostUsd` of `evaluationEstimate`."
    )
    async def evaluation_run(
        self,
        info: Info,
        confirmed_usd: Decimal,
        type: EvalType = EvalType.RETRIEVAL,
        scope: str | None = None,
        genre: str | None = None,
        concurrency: int = DEFAULT_CONCURRENCY,
    ) -> EvaluationPayload:
        options = RunOptions.parse({"concurrency": concurrency})
        selected = await info.context.read(selecting.select_runs, Selector(type, scope, genre))
        started = await info.context.write(
            evaluations.start, selected, to_nanos(confirmed_usd), options
        )
        return EvaluationPayload(evaluation=Evaluation.of(started))

    @mutation(
        "Delete reports of one type from the history: those of `scope`, where null stands for the "
        "reports that name no target, or with `allScopes` those of every scope."
    )
    async def reports_cleanup(
        self,
        info: Info,
        mode: history.Cleanup,
        type: EvalType = EvalType.RETRIEVAL,
        scope: str | None = None,
        genre: str | None = None,
        all_scopes: bool = False,
    ) -> ReportCleanupPayload:
        selector = Selector(type, scope, genre)
        return ReportCleanupPayload(
            deleted=await info.context.write(history.clean_up, selector, mode, all_scopes)
        )
