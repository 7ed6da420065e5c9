"""Improvement sessions."""

from collections.abc import Awaitable
from datetime import datetime
from decimal import Decimal

import strawberry

from models import sessions as rows
from models.agents import Agent as AgentRow
from rules.errors import Refusal
from rules.money import nanos_or_none, to_nanos, to_usd
from rules.sessions import attempts as rules
from rules.sessions import transitions
from rules.verdict import smallest_gain
from schema.agents import Agent, AgentVersion
from schema.attempts import Attempt, Noise
from schema.connections import Connection, connect
from schema.context import Info
from schema.datasets import Dataset
from schema.evals import EvalRun
from schema.events import Change
from schema.members import Member
from schema.payloads import Payload, UserError, result
from schema.spending import Estimate
from schema.suites import Suite
from schema.views import (
    Node,
    View,
    enum,
    extends,
    field,
    find_node,
    node_type,
    require_node,
    resolved,
)
from services.sessions import endings, money, queries, reports, retrying, starting, steps

enum(transitions.Status, "Where a session stands. The first six are open.", "SessionStatus")
enum(transitions.Step, "The steps of a session, in order.", "SessionStep")
enum(transitions.Reason, "Why a session stopped or closed.", "SessionReason")
enum(steps.Block, "Why a session cannot go on.", "SessionBlockReason")
enum(rows.Expense, "What a session paid for.", "SessionExpense")


@strawberry.type(description="Why going on would be refused. Asking costs nothing.")
class SessionBlock(View[steps.Blocked]):
    reason: steps.Block = field("Why.")
    message: str = field("Why, in words.")
    missing: int | None = field("How many held-out questions are missing.")


@strawberry.type(description="Work that a person confirmed and the session paid for.")
class SessionCharge(View[rows.SessionCharge]):
    expense: rows.Expense = field("What it was.")
    attempt: int = field("The attempt that it belongs to.")
    created_at: datetime = field("When it was confirmed.")
    cost: strawberry.Private[int]

    @resolved("What it has cost.")
    def usd(self) -> Decimal:
        return to_usd(self.cost)

    @resolved("Who confirmed it.")
    async def confirmed_by(self, info: Info) -> Member | None:
        return await find_node(info, self.row.confirmed_by)


async def _refusal_of(asking: Awaitable[object]) -> UserError | None:
    try:
        await asking
    except Refusal as refusal:
        return UserError.of(refusal)
    return None


@node_type("ses", queries.sessions_by_id)
@strawberry.type(description="The guided path from evidence to a proven change.")
class ImprovementSession(Node, View[rows.ImprovementSession]):
    status: transitions.Status = field("Where it stands.")
    step: transitions.Step = field("The step that it is at, or ended in.")
    reason: transitions.Reason | None = field("Why it stopped or closed.")
    detail: str | None = field("More about the reason, such as what failed.")
    dataset_version: int = field("The pinned version of its questions.")
    created_at: datetime = field("When it was started.")
    finished_at: datetime | None = field("When it ended. From then on it can only be read.")

    @resolved("The agent.")
    async def agent(self, info: Info) -> Agent:
        return await find_node(info, self.row.agent_id)

    @resolved("Its questions, if the caller may see them.")
    async def dataset(self, info: Info) -> Dataset | None:
        return await find_node(info, self.row.dataset_id)

    @resolved("The limit for the whole session.")
    def budget_usd(self) -> Decimal:
        return to_usd(self.row.budget)

    @resolved("What it has cost so far.")
    async def spent_usd(self, info: Info) -> Decimal:
        return to_usd(
            sum(cost for _, cost in await info.context.load(money.charges_by_session, self.row.id))
        )

    @resolved("What it paid for, in order, with who decided so.")
    async def charges(self, info: Info) -> list[SessionCharge]:
        found = await info.context.load(money.charges_by_session, self.row.id)
        views = [SessionCharge.of(charge) for charge, _ in found]
        for view, (_, cost) in zip(views, found, strict=True):
            view.cost = cost
        return views

    @resolved("Who started it.")
    async def created_by(self, info: Info) -> Member | None:
        return await find_node(info, self.row.created_by)

    @resolved("Who ended it, if a person did.")
    async def decided_by(self, info: Info) -> Member | None:
        return await find_node(info, self.row.decided_by)

    @resolved("The version that its changes were published as.")
    async def version(self, info: Info) -> AgentVersion | None:
        return await find_node(info, self.row.version_id)

    @resolved("The eval run in which Understand asked training questions.")
    async def training_run(self, info: Info) -> EvalRun | None:
        return await find_node(info, self.row.training_run_id)

    @resolved("Its attempts, of which there are at most three.")
    async def attempts(self, info: Info) -> list[Attempt]:
        return [
            Attempt.of(x) for x in await info.context.load(queries.attempts_by_session, self.row.id)
        ]

    @resolved("The attempt that is being worked on, or was last.")
    async def current_attempt(self, info: Info) -> Attempt:
        return Attempt.of((await info.context.load(queries.attempts_by_session, self.row.id))[-1])

    @resolved("The attempt whose changes wait, or were decided on.")
    async def selected_attempt(self, info: Info) -> Attempt | None:
        found = await info.context.load(queries.attempts_by_session, self.row.id)
        return Attempt.maybe(
            next((a for a in found if a.number == self.row.selected_attempt), None)
        )

    @resolved("Whether the last results suggest that another attempt will hardly help.")
    async def more_will_hardly_help(self, info: Info) -> bool:
        return rules.more_will_hardly_help(
            await info.context.load(reports.session_results, self.row.id)
        )

    @resolved("Whether its tests were unsteady.")
    async def noise(self, info: Info) -> Noise:
        return Noise.of(await info.context.read(reports.noise_of, self.row.id))

    @resolved("The price of `sessionContinue`. Null when it is at no halt, or is blocked.")
    async def next_step_estimate(
        self, info: Info, budget_usd: Decimal | None = None, note: str | None = None
    ) -> Estimate | None:
        budget = nanos_or_none(budget_usd)
        step = await info.context.read(steps.next_step_if_any, self.row.id, budget, note or "")
        if step is None:
            return None
        explained = await info.context.read(money.budget_note, self.row, step.price, budget)
        return Estimate.of_step(step.price, len(step.attempt.held_out), explained)

    @resolved("What `sessionRetry` can still cost. Null where that would be refused.")
    async def retry_estimate(self, info: Info) -> Estimate | None:
        try:
            price = await info.context.read(retrying.retry_price, self.row.id)
        except Refusal:
            return None
        return Estimate(**Estimate.amounts(price))

    @resolved("Why `sessionRetry` would be refused.")
    async def retry_blocked(self, info: Info) -> UserError | None:
        return await _refusal_of(info.context.read(retrying.retry_price, self.row.id))

    @resolved("Why the step after this halt would be refused.")
    async def next_step_blocked(self, info: Info) -> SessionBlock | None:
        waiting = self.row.status is transitions.Status.WAITING
        return SessionBlock.maybe(
            await info.context.read(steps.blocked, self.row.id) if waiting else None
        )

    @resolved("Why another attempt would be refused.")
    async def try_again_blocked(self, info: Info) -> SessionBlock | None:
        ended = self.row.step is transitions.Step.RESULT
        return SessionBlock.maybe(
            await info.context.read(steps.blocked, self.row.id) if ended else None
        )

    @resolved("Why `sessionFinish` would be refused.")
    async def finish_blocked(self, info: Info, publish: bool = False) -> UserError | None:
        return await _refusal_of(
            info.context.read(endings.require_finishable, self.row.id, publish)
        )

    @resolved("The suite whose questions and pin it uses.")
    async def suite(self, info: Info) -> Suite | None:
        return await find_node(info, self.row.suite_id)

    @resolved("Whether `sessionFinish` can add a suite, which it does only where there is none.")
    async def can_add_suite(self, info: Info) -> bool:
        return await info.context.read(endings.can_add_suite, self.row)

    @resolved("Whether the caller may take it on: continue, retry, select and decide.")
    async def can_steer(self, info: Info) -> bool:
        return self.row.finished_at is None and await info.context.read(queries.may_steer, self.row)


@strawberry.type(description="What a session would begin with.")
class SessionPreview(View[starting.Preview]):
    @resolved("The price of its start, which pays for Understand alone, beside `budgetUsd`.")
    async def estimate(self, info: Info, budget_usd: Decimal | None = None) -> Estimate:
        price, note = self.row.price, None
        if budget_usd is not None:
            budget = to_nanos(budget_usd)
            note = await info.context.read(money.budget_note, self.row.session, price, budget)
        return Estimate.of_step(price, len(self.row.draw.held_out), note)

    @resolved("How many held-out questions are missing. With any, it would stop as `NO_DATA`.")
    def missing_questions(self) -> int:
        return self.row.draw.missing

    @resolved("The conversations that it would pin.")
    def conversations(self) -> int:
        return len(self.row.conversations)

    @resolved("The recent conversations that are rated or failed.")
    def conversations_available(self) -> int:
        return self.row.session.conversations_available

    @resolved("The training questions that Understand would ask.")
    def training_questions(self) -> int:
        return self.row.training.asked if self.row.training else 0

    @resolved("The smallest rise in pass rate that its test could prove.")
    def smallest_gain(self) -> float | None:
        return smallest_gain(len(self.row.draw.held_out))


@strawberry.type(description="The result of a change to a session.")
class SessionPayload(Payload):
    session: ImprovementSession | None = result("The session.")


@strawberry.type(description="A step of a session.")
class SessionEvent(Change):
    @resolved("The session as it is now.")
    async def session(self, info: Info) -> ImprovementSession:
        return await require_node(info, self.row.topic)


@extends(Agent)
class AgentSessions(View[AgentRow]):
    @resolved("Its open session. Needs `runs:view`.")
    async def open_session(self, info: Info) -> ImprovementSession | None:
        return ImprovementSession.maybe(await info.context.find(queries.open_sessions, self.row.id))

    @resolved("Its sessions, newest first. Needs `runs:view`.")
    async def sessions(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[ImprovementSession]:
        return await connect(
            info,
            ImprovementSession.of,
            lambda tx: queries.list_sessions(tx, self.row.id),
            first,
            after,
        )

    @resolved("The estimate for `sessionStart`.")
    async def session_estimate(
        self,
        info: Info,
        dataset: strawberry.ID | None = None,
        suite: strawberry.ID | None = None,
        budget_usd: Decimal | None = None,
    ) -> Estimate | None:
        preview = await info.context.read(starting.preview_session, self.row.id, suite or dataset)
        return await SessionPreview.of(preview).estimate(info, budget_usd)

    @resolved("The same estimate, with what the session would read and ask.")
    async def session_preview(
        self, info: Info, dataset: strawberry.ID | None = None, suite: strawberry.ID | None = None
    ) -> SessionPreview | None:
        return SessionPreview.of(
            await info.context.read(starting.preview_session, self.row.id, suite or dataset)
        )
