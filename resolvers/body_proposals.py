"""Improving skills and context files."""

from decimal import Decimal

import strawberry
from strawberry import ID

from rules.money import nanos_or_none, to_nanos
from schema.body_proposals import BodyProposal, BodyProposalPayload, BodyRequest, BodyRequestPayload
from schema.connections import Connection, connect
from schema.context import Info
from schema.evals import EvalRun, EvalRunPayload
from schema.payloads import mutation
from schema.views import resolved
from services.suggestions.bodies import deciding, queries, requests


@strawberry.type
class Queries:
    @resolved("The new bodies that wait, for all skills and context files.")
    async def body_proposals(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[BodyProposal]:
        return await connect(info, BodyProposal.of, queries.list_waiting, first, after)


@strawberry.type
class Mutations:
    @mutation(
        "Propose a new body for a skill or a context file, from the runs that read it. "
        "`confirmedUsd` is the `atMostUsd` of its `improveEstimate`."
    )
    async def body_improve(
        self,
        info: Info,
        id: ID,
        model: str,
        confirmed_usd: Decimal,
        budget_usd: Decimal | None = None,
    ) -> BodyRequestPayload:
        budget = nanos_or_none(budget_usd)
        request = await info.context.write(
            requests.start_body_request, id, model, to_nanos(confirmed_usd), budget
        )
        return BodyRequestPayload(request=BodyRequest.of(request))

    @mutation("Measure a proposed body on an agent that uses it, after its `checkEstimate`.")
    async def body_proposal_check(
        self,
        info: Info,
        id: ID,
        agent: ID,
        confirmed_usd: Decimal,
        dataset: ID | None = None,
        suite: ID | None = None,
    ) -> EvalRunPayload:
        run = await info.context.write(
            deciding.start_body_check, id, agent, suite or dataset, to_nanos(confirmed_usd)
        )
        return EvalRunPayload(eval_run=EvalRun.of(run))

    @mutation("Apply a proposed body. Every bound agent reads it at its next run.")
    async def body_proposal_apply(self, info: Info, id: ID, revision: int) -> BodyProposalPayload:
        return BodyProposalPayload(
            proposal=BodyProposal.of(
                await info.context.write(deciding.apply_proposal, id, revision)
            )
        )

    @mutation("Discard a proposed body.")
    async def body_proposal_discard(self, info: Info, id: ID, revision: int) -> BodyProposalPayload:
        return BodyProposalPayload(
            proposal=BodyProposal.of(
                await info.context.write(deciding.discard_proposal, id, revision)
            )
        )
