"""Starting and steering eval runs."""

from decimal import Decimal

import strawberry
from strawberry import ID

from rules.money import to_nanos
from schema.context import Info
from schema.evals import EvalRun, EvalRunPayload
from schema.payloads import mutation
from services.evals import lifecycle


@strawberry.type
class Mutations:
    @mutation(
        "Ask every case of the draft or a version; with `compare`, of the last version too. "
        "`confirmedUsd` is the `atMostUsd` of `Dataset.evalEstimate`."
    )
    async def eval_run_start(
        self,
        info: Info,
        dataset: ID,
        confirmed_usd: Decimal,
        compare: bool = False,
        version: int | None = None,
        concurrency: int = lifecycle.DEFAULT_CONCURRENCY,
    ) -> EvalRunPayload:
        run = await info.context.write(
            lifecycle.start_ordinary,
            dataset,
            to_nanos(confirmed_usd),
            compare,
            version,
            concurrency,
        )
        return EvalRunPayload(eval_run=EvalRun.of(run))

    @mutation("Go on with the missing tries. `moreUsd` allows that much beyond what was spent.")
    async def eval_run_resume(
        self, info: Info, id: ID, more_usd: Decimal | None = None
    ) -> EvalRunPayload:
        more = None if more_usd is None else to_nanos(more_usd)
        return EvalRunPayload(
            eval_run=EvalRun.of(await info.context.write(lifecycle.resume, id, more))
        )

    @mutation("Stop an eval run for good. Its results and costs stay.")
    async def eval_run_cancel(self, info: Info, id: ID) -> EvalRunPayload:
        return EvalRunPayload(eval_run=EvalRun.of(await info.context.write(lifecycle.cancel, id)))
