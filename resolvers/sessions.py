"""Starting and steering improvement sessions."""

from decimal import Decimal

import strawberry
from strawberry import ID

from models import sessions as rows
from rules.money import nanos_or_none, to_nanos
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.sessions import ImprovementSession, SessionPayload
from schema.views import resolved
from services.sessions import (
    attribution,
    endings,
    queries,
    retrying,
    selection,
    starting,
    steps,
    verdicts,
)


def _payload(session: rows.ImprovementSession) -> SessionPayload:
    return SessionPayload(session=ImprovementSession.of(session))


@strawberry.type
class Queries:
    @resolved("The open sessions that wait for a decision which the caller may make.")
    async def waiting_sessions(
        self, info: Info, first: int | None = None, after: str | None = None
    ) -> Connection[ImprovementSession]:
        return await connect(info, ImprovementSession.of, queries.list_halted, first, after)


@strawberry.type
class Mutations:
    @mutation(
        "Start a session. `confirmedUsd` is the `atMostUsd` of the estimate that the person saw."
    )
    async def session_start(
        self,
        info: Info,
        agent: ID,
        budget_usd: Decimal,
        confirmed_usd: Decimal,
        dataset: ID | None = None,
        suite: ID | None = None,
    ) -> SessionPayload:
        amounts = to_nanos(budget_usd), to_nanos(confirmed_usd)
        return _payload(
            await info.context.write(starting.start_session, agent, suite or dataset, *amounts)
        )

    @mutation("Run the next step or, from the result, try again. `budgetUsd` changes the limit.")
    async def session_continue(
        self,
        info: Info,
        id: ID,
        confirmed_usd: Decimal,
        budget_usd: Decimal | None = None,
        note: str | None = None,
    ) -> SessionPayload:
        amounts = to_nanos(confirmed_usd), nanos_or_none(budget_usd)
        return _payload(await info.context.write(steps.continue_session, id, *amounts, note))

    @mutation(
        "Go on with a step that failed or lost its rights, within `retryEstimate`. "
        "`moreUsd` allows that much beyond what it has spent."
    )
    async def session_retry(
        self, info: Info, id: ID, budget_usd: Decimal | None = None, more_usd: Decimal | None = None
    ) -> SessionPayload:
        return _payload(
            await info.context.write(
                retrying.retry_session, id, nanos_or_none(budget_usd), nanos_or_none(more_usd)
            )
        )

    @mutation("Choose the changes to test: at least one.")
    async def session_changes_select(self, info: Info, id: ID, changes: list[ID]) -> SessionPayload:
        return _payload(await info.context.write(selection.select_changes, id, changes))

    @mutation("Test your own wording of a change. Null goes back to the proposed one.")
    async def session_change_reword(
        self, info: Info, id: ID, change: ID, text: str | None = None
    ) -> SessionPayload:
        return _payload(await info.context.write(selection.reword_change, id, change, text))

    @mutation(
        "Let a measured attempt's changes wait, whatever its verdict. "
        "From a halt within a later attempt, this gives that one up."
    )
    async def session_attempt_select(self, info: Info, id: ID, attempt: int) -> SessionPayload:
        return _payload(await info.context.write(verdicts.select_attempt, id, attempt))

    @mutation("Test each change of an attempt alone, after `Attempt.attributionEstimate`.")
    async def session_attribute(
        self,
        info: Info,
        id: ID,
        attempt: int,
        confirmed_usd: Decimal,
        budget_usd: Decimal | None = None,
    ) -> SessionPayload:
        amounts = to_nanos(confirmed_usd), nanos_or_none(budget_usd)
        return _payload(
            await info.context.write(attribution.start_attribution, id, attempt, *amounts)
        )

    @mutation(
        "Accept the tested changes in the tested wording, and with `publish` publish them. "
        "`addSuite` adds a suite on publish that allows no regression."
    )
    async def session_finish(
        self, info: Info, id: ID, publish: bool = False, add_suite: bool = False
    ) -> SessionPayload:
        return _payload(await info.context.write(endings.finish_session, id, publish, add_suite))

    @mutation("End a halted session, and dismiss those of its suggestions that wait.")
    async def session_discard(self, info: Info, id: ID) -> SessionPayload:
        return _payload(await info.context.write(endings.discard_session, id))

    @mutation("End a session and stop its work. Only its creator or an admin can.")
    async def session_cancel(self, info: Info, id: ID) -> SessionPayload:
        return _payload(await info.context.write(endings.cancel_session, id))
