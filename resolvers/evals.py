"""Starting and steering eval runs."""

from decimal import Decimal

import strawberry
from strawberry import ID

from rules.money import nanos_or_none, to_nanos
from rules.results import DEFAULT_CONCURRENCY, RunOptions
from schema.connections import Connection, connect
from schema.context import Info
from schema.evals import EvalRun, EvalRunPayload
from schema.payloads import mutation
from schema.views import resolved
from services.evals import lifecycle, regrading
from services.evals.planning import Wish, plan_ordinary
from services.evals.queries import list_eval_runs


@strawberry.type
class Queries:
    @resolved("The eval runs that the caller may see, newest first.")
    async def eval_runs(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[EvalRun]:
        return await connect(info, EvalRun.of, list_eval_runs, first, after)


@strawberry.type
class Mutations:
    @mutation(
        "Ask every case of the draft or a `version`: alone, beside the last version (`compare`), "
        "beside other `models`, or twice (`stability`). `fresh` reuses no earlier baseline, "
        "and `caseTimeout` is in seconds. "
        "`confirmedUsd` is the `atMostUsd` of `Dataset.evalEstimate`."
    )
    async def eval_run_start(
        self,
        info: Info,
        dataset: ID,
        confirmed_usd: Decimal,
        compare: bool = False,
        version: int | None = None,
        models: list[str] | None = None,
        stability: bool = False,
        fresh: bool = False,
        concurrency: int = DEFAULT_CONCURRENCY,
        case_timeout: float | None = None,
    ) -> EvalRunPayload:
        options = RunOptions.parse({"concurrency": concurrency, "timeout": case_timeout})
        wish = Wish(version, compare, models or (), stability, fresh)
        # Planning reads every case, which must not hold up the organisation's writes.
        plan = await info.context.read(plan_ordinary, dataset, wish)
        run = await info.context.write(
            lifecycle.start_confirmed, plan, to_nanos(confirmed_usd), options
        )
        return EvalRunPayload(eval_run=EvalRun.of(run))

    @mutation(
        "Go on with the missing and incomplete tries. `moreUsd` allows that much beyond what was "
        "spent: see `resumeEstimate`."
    )
    async def eval_run_resume(
        self, info: Info, id: ID, more_usd: Decimal | None = None
    ) -> EvalRunPayload:
        more = nanos_or_none(more_usd)
        return EvalRunPayload(
            eval_run=EvalRun.of(await info.context.write(lifecycle.resume_by_hand, id, more))
        )

    @mutation(
        "Have the judge grade the stored answers that have no grade, without asking the agent. "
        "`confirmedUsd` is the `atMostUsd` of `regradeEstimate`."
    )
    async def eval_run_regrade(self, info: Info, id: ID, confirmed_usd: Decimal) -> EvalRunPayload:
        run = await info.context.write(regrading.regrade, id, to_nanos(confirmed_usd))
        return EvalRunPayload(eval_run=EvalRun.of(run))

    @mutation("Stop an eval run for good. Its results and costs stay.")
    async def eval_run_cancel(self, info: Info, id: ID) -> EvalRunPayload:
        return EvalRunPayload(eval_run=EvalRun.of(await info.context.write(lifecycle.cancel, id)))
