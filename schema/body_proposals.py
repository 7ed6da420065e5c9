"""Proposed bodies for skills and context files."""

from datetime import datetime
from decimal import Decimal

import strawberry

from models import body_proposals as rows
from models.knowledge import Body
from rules.diff import line_diff
from rules.errors import Refusal
from rules.money import nanos_or_none, to_usd
from rules.progress import WorkStatus
from schema.bodies import ContextFile, Skill, VersionedText
from schema.context import Info
from schema.diffs import DiffLine
from schema.effects import Affected
from schema.evals import EvalEstimate, EvalRun
from schema.members import Member
from schema.payloads import Payload, UserError, result
from schema.requests import ImproveEstimate, RefusedIdea
from schema.spending import Estimate
from schema.suggestions import Quote, quotes_for
from schema.views import Node, View, enum, extends, field, find_node, node_type, resolved
from services.spending.caps import spent_on
from services.suggestions.bodies import deciding, queries, requests
from services.suites.effects import affected_by

enum(rows.ProposalState, "What was decided about a proposed body.")


@node_type("bpr", queries.proposals_by_id)
@strawberry.type(description="A whole new body for a skill or a context file.")
class BodyProposal(Node, View[rows.BodyProposal]):
    state: rows.ProposalState = field("What was decided.")
    revision: int = field("Grows when a new request rewrites it. Deciding names the one read.")
    body: str = field("The proposed text.")
    rationale: str = field("Why.")
    expected_effect: str = field("What should get better.")
    unsupported: list[str] = field("Numbers, URLs and names that no evidence or body holds.")
    dropped_quotes: int = field("Quotes that were not found, or were past a limit.")
    created_at: datetime = field("When it was first made.")

    @resolved("The skill or context file.")
    async def resource(self, info: Info) -> VersionedText:
        return await find_node(info, self.row.resource_id)

    @resolved("The change to the body that it was written for.")
    def diff(self) -> list[DiffLine]:
        return [DiffLine.of(line) for line in line_diff(self.row.base_body, self.row.body)]

    @resolved("Its verified evidence.")
    async def quotes(self, info: Info) -> list[Quote]:
        return await quotes_for(info, self.row.id)

    @resolved("Who decided.")
    async def decided_by(self, info: Info) -> Member | None:
        return await find_node(info, self.row.decided_by)

    @resolved("The checks of this revision, newest first.")
    async def checks(self, info: Info) -> list[EvalRun]:
        return [EvalRun.of(run) for run in await info.context.read(queries.checks_of, self.row)]

    @resolved("The estimate for `bodyProposalCheck`.")
    async def check_estimate(
        self,
        info: Info,
        agent: strawberry.ID,
        dataset: strawberry.ID | None = None,
        suite: strawberry.ID | None = None,
    ) -> EvalEstimate | None:
        return EvalEstimate.of(
            (
                await info.context.read(
                    deciding.plan_body_check, self.row.id, agent, suite or dataset
                )
            ).plan
        )

    @resolved("What applying it sets off.")
    async def effects(self, info: Info) -> Affected:
        return Affected.of(await info.context.read(affected_by, self.row.resource_id))

    @resolved("Why applying it would be refused.")
    async def apply_blocked(self, info: Info) -> UserError | None:
        try:
            await info.context.read(deciding.require_appliable, self.row.id)
        except Refusal as refusal:
            return UserError.of(refusal)
        return None


@node_type("brq", queries.body_requests_by_id)
@strawberry.type(description="One pass of the improver over the runs that read a file.")
class BodyRequest(Node, View[rows.BodyRequest]):
    status: WorkStatus = field("How far it is. `bodyImprove` resumes a paused or failed one.")
    reason: str | None = field("Why it paused or failed.")
    answers_available: int = field("The answers that count as evidence.")
    answers_read: int = field("Those of them that were read.")
    summary: str = field("What was found.")
    refused: list[RefusedIdea] = field("Edits that were left out, with the reasons.")
    created_at: datetime = field("When it was started.")

    @resolved("The proposal that it wrote.")
    async def proposal(self, info: Info) -> BodyProposal | None:
        return await find_node(info, self.row.proposal_id)

    @resolved("What it has cost so far.")
    async def cost_usd(self, info: Info) -> Decimal:
        return to_usd(await info.context.load(spent_on, self.row.id))


@strawberry.type(description="The result of starting to improve a skill or a context file.")
class BodyRequestPayload(Payload):
    request: BodyRequest | None = result("The request.")


@strawberry.type(description="The result of deciding on a proposed body.")
class BodyProposalPayload(Payload):
    proposal: BodyProposal | None = result("The proposal.")


@extends(VersionedText, Skill, ContextFile)
class BodyImprovement(View[Body]):
    @resolved("The new body that waits for a decision.")
    async def proposal(self, info: Info) -> BodyProposal | None:
        return BodyProposal.maybe(await info.context.find(queries.waiting_by_resource, self.row.id))

    @resolved("The last request to improve it.")
    async def latest_request(self, info: Info) -> BodyRequest | None:
        return BodyRequest.maybe(await info.context.read(queries.latest_request, self.row.id))

    @resolved("The estimate for `bodyImprove` with the same arguments.")
    async def improve_estimate(
        self, info: Info, model: str, budget_usd: Decimal | None = None
    ) -> ImproveEstimate | None:
        budget = nanos_or_none(budget_usd)
        outlook = await info.context.read(requests.estimate_body, self.row.id, model, budget)
        return ImproveEstimate(
            **Estimate.amounts(outlook.price),
            answers_read=len(outlook.evidence),
            answers_available=outlook.available,
            training_questions=0,
            check=None,
        )
