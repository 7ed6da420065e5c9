"""Requests to improve an agent."""

from decimal import Decimal

import strawberry
from strawberry import ID

from models.suggestions import RequestKind
from rules.money import nanos_or_none, to_nanos
from schema.context import Info
from schema.payloads import mutation
from schema.requests import HelperRequest, HelperRequestPayload, wish_of
from services.suggestions import requests


@strawberry.type
class Mutations:
    @mutation(
        "Read the evidence, write suggestions and, with `check`, measure them on held-out cases. "
        "`confirmedUsd` is the `atMostUsd` of `Agent.improveEstimate`."
    )
    async def agent_improve(
        self,
        info: Info,
        id: ID,
        confirmed_usd: Decimal,
        dataset: ID | None = None,
        check: bool = True,
        budget_usd: Decimal | None = None,
    ) -> HelperRequestPayload:
        wish = wish_of(id, dataset, check, budget_usd)
        request = await info.context.write(requests.start_request, wish, to_nanos(confirmed_usd))
        return HelperRequestPayload(request=HelperRequest.of(request))

    @mutation(
        "Say what the draft's changes improve, risk and remove. "
        "`confirmedUsd` is the `atMostUsd` of `Agent.reviewEstimate`."
    )
    async def agent_review(
        self,
        info: Info,
        id: ID,
        confirmed_usd: Decimal,
        dataset: ID | None = None,
        budget_usd: Decimal | None = None,
    ) -> HelperRequestPayload:
        wish = wish_of(id, dataset, False, budget_usd, RequestKind.REVIEW)
        request = await info.context.write(requests.start_request, wish, to_nanos(confirmed_usd))
        return HelperRequestPayload(request=HelperRequest.of(request))

    @mutation("Go on with a paused or failed request. `moreUsd` allows that much beyond the spent.")
    async def request_resume(
        self, info: Info, id: ID, more_usd: Decimal | None = None
    ) -> HelperRequestPayload:
        more = nanos_or_none(more_usd)
        request = await info.context.write(requests.resume_request, id, more)
        return HelperRequestPayload(request=HelperRequest.of(request))

    @mutation("Stop a request for good. What it stored and cost stays.")
    async def request_cancel(self, info: Info, id: ID) -> HelperRequestPayload:
        request = await info.context.write(requests.cancel_request, id)
        return HelperRequestPayload(request=HelperRequest.of(request))
