"""Requests to improve an agent."""

from datetime import datetime
from decimal import Decimal

import strawberry

from models import suggestions as rows
from models.agents import Agent as AgentRow
from rules.evidence import RefusalReason
from rules.money import to_nanos, to_usd
from rules.progress import WorkStatus
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.evals import EvalEstimate, EvalRun
from schema.payloads import Payload, result
from schema.spending import Estimate
from schema.suggestions import Suggestion
from schema.views import Node, View, enum, extends, field, node_type, resolved
from services.evals.queries import eval_runs_by_id
from services.spending.caps import spent_on
from services.suggestions import queries
from services.suggestions.estimate import Outlook, Wish, estimate_improvement

enum(rows.Stage, "The steps of a request, in order.", "RequestStage")
enum(RefusalReason, "Why a proposal was not stored.")


@strawberry.type(description="A proposal that was not stored.")
class RefusedIdea:
    reason: RefusalReason = field("Why not.")
    message: str = field("Why not, in words.")
    idea: str = field("What was proposed, shortened.")


@node_type("req", queries.requests_by_id)
@strawberry.type(description="One pass of the improver over an agent's evidence.")
class HelperRequest(Node, View[rows.HelperRequest]):
    status: WorkStatus = field("How far it is.")
    stage: rows.Stage = field("The step that it is at, or ended in.")
    reason: str | None = field("Why it paused, failed or ended without a check.")
    steps_done: int = field("The improver's calls that have ended.")
    steps_planned: int = field("The improver's calls in all, as far as known.")
    answers_available: int = field("The answers that count as evidence.")
    answers_read: int = field("Those of them that were read.")
    answers_shortened: int = field("Those that were too long, and were read in part.")
    proposed: int = field("Changes proposed.")
    stored: int = field("Those that became suggestions.")
    refused: list[RefusedIdea] = field("Those that did not, with the reasons.")
    summary: str = field("What was found.")
    created_at: datetime = field("When it was started.")
    finished_at: datetime | None = field("When it ended.")

    @resolved("The suggestions that it stored.")
    async def suggestions(self, info: Info) -> list[Suggestion]:
        found = await info.context.load(queries.suggestions_by_request, self.row.id)
        return [Suggestion.of(each) for each in found]

    @resolved("The eval run that asked training questions first.")
    async def training_run(self, info: Info) -> EvalRun | None:
        return EvalRun.maybe(
            await info.context.find(eval_runs_by_id, self.row.training_run_id or "")
        )

    @resolved("The eval run that measures its suggestions.")
    async def check(self, info: Info) -> EvalRun | None:
        return EvalRun.maybe(await info.context.find(eval_runs_by_id, self.row.check_run_id or ""))

    @resolved("What it has cost so far, its eval runs included.")
    async def cost_usd(self, info: Info) -> Decimal:
        return to_usd(await info.context.load(spent_on, self.row.id))


@strawberry.type(description="What improving an agent would read, ask and cost.")
class ImproveEstimate(Estimate):
    answers_read: int = field("The answers that the improver would read.")
    answers_available: int = field("The answers that count as evidence.")
    training_questions: int = field("Questions that would be asked first, to read their failures.")
    check: EvalEstimate | None = field("The held-out check, which the amounts include.")

    @staticmethod
    def of(outlook: Outlook) -> "ImproveEstimate":
        return ImproveEstimate(
            **Estimate.amounts(outlook.price),
            answers_read=len(outlook.evidence),
            answers_available=outlook.available,
            training_questions=outlook.training.asked if outlook.training else 0,
            check=EvalEstimate.of(outlook.check) if outlook.check else None,
        )


def wish_of(agent: str, dataset: str | None, check: bool, budget_usd: Decimal | None) -> Wish:
    return Wish(agent, dataset, check, None if budget_usd is None else to_nanos(budget_usd))


@strawberry.type(description="The result of a change to a request.")
class HelperRequestPayload(Payload):
    request: HelperRequest | None = result("The request.")


@extends(Agent)
class AgentRequests(View[AgentRow]):
    @resolved("Requests to improve it, newest first. Needs `runs:view`.")
    async def requests(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[HelperRequest]:
        return await connect(
            info, HelperRequest.of, lambda tx: queries.list_requests(tx, self.row.id), first, after
        )

    @resolved("The estimate for `agentImprove` with the same arguments.")
    async def improve_estimate(
        self,
        info: Info,
        dataset: strawberry.ID | None = None,
        check: bool = True,
        budget_usd: Decimal | None = None,
    ) -> ImproveEstimate | None:
        wish = wish_of(self.row.id, dataset, check, budget_usd)
        return ImproveEstimate.of(await info.context.read(estimate_improvement, wish))
