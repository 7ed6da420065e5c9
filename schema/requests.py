"""Requests to improve an agent."""

from datetime import datetime
from decimal import Decimal

import strawberry

from models import suggestions as rows
from models.agents import Agent as AgentRow
from rules.evidence import RefusalReason
from rules.money import nanos_or_none, to_usd
from rules.progress import WorkStatus
from rules.review import Effect
from schema.agents import Agent
from schema.connections import Connection, connect
from schema.context import Info
from schema.evals import EvalEstimate, EvalRun
from schema.payloads import Payload, result
from schema.spending import Estimate
from schema.suggestions import Quote, Suggestion, quotes_for
from schema.views import Node, View, enum, extends, field, node_type, resolved
from services.evals.queries import eval_runs_by_id
from services.spending.caps import spent_on
from services.suggestions import queries
from services.suggestions.estimate import Outlook, Wish, estimate_request

enum(rows.Stage, "The steps of a request, in order.", "RequestStage")
enum(rows.RequestKind, "What a helper was asked to do.")
enum(Effect, "What a changed line does.", "FindingEffect")
enum(RefusalReason, "Why a proposal was not stored.")


@strawberry.type(description="A proposal that was not stored.")
class RefusedIdea:
    reason: RefusalReason = field("Why not.")
    message: str = field("Why not, in words.")
    idea: str = field("What was proposed, shortened.")


@strawberry.type(description="A line in which the draft differs from the last version.")
class ChangedLine:
    part: str = field("The key of the spec.")
    added: bool = field("Whether the draft has it. Otherwise only the version does.")
    number: int = field("Its number in the text that has it.")
    text: str = field("The line.")


@strawberry.type(description="What a review says about one changed line.")
class Finding(View[rows.Finding]):
    effect: Effect = field("What the line does.")
    statement: str = field("How.")
    line: ChangedLine = field("The line.")
    dropped_quotes: int = field("Quotes that were not found, or were past a limit.")

    @resolved("Its verified evidence.")
    async def quotes(self, info: Info) -> list[Quote]:
        return await quotes_for(info, self.row.id)


@node_type("req", queries.requests_by_id)
@strawberry.type(description="One pass of the improver or the reviewer over the evidence.")
class HelperRequest(Node, View[rows.HelperRequest]):
    kind: rows.RequestKind = field("What was asked.")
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

    @resolved("What a review found.")
    async def findings(self, info: Info) -> list[Finding]:
        return [
            Finding.of(x) for x in await info.context.load(queries.findings_by_request, self.row.id)
        ]

    @resolved("The latest eval run on training questions: of the draft, or a trial of changes.")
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


def wish_of(
    agent: str,
    dataset: str | None,
    check: bool,
    budget_usd: Decimal | None,
    kind: rows.RequestKind = rows.RequestKind.IMPROVE,
) -> Wish:
    return Wish(agent, dataset, check, nanos_or_none(budget_usd), kind)


@strawberry.type(description="The result of a change to a request.")
class HelperRequestPayload(Payload):
    request: HelperRequest | None = result("The request.")


@extends(Agent)
class AgentRequests(View[AgentRow]):
    @resolved("Requests, newest first; with `current`, those in the panel. Needs `runs:view`.")
    async def requests(
        self, info: Info, first: int | None = None, after: str | None = None, current: bool = False
    ) -> Connection[HelperRequest]:
        return await connect(
            info,
            HelperRequest.of,
            lambda tx: queries.list_requests(tx, self.row.id, current),
            first,
            after,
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
        return ImproveEstimate.of(await info.context.read(estimate_request, wish))

    @resolved("The estimate for `agentReview` with the same arguments.")
    async def review_estimate(
        self, info: Info, dataset: strawberry.ID | None = None, budget_usd: Decimal | None = None
    ) -> ImproveEstimate | None:
        wish = wish_of(self.row.id, dataset, False, budget_usd, rows.RequestKind.REVIEW)
        return ImproveEstimate.of(await info.context.read(estimate_request, wish))
