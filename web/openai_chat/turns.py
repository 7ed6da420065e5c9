"""One request's share of a run: from its question or tool results to the next stop."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any

from starlette.applications import Starlette

from models.runs import Run
from rules.conversation import RunStatus
from rules.errors import Refusal, forbidden, invalid, not_found
from rules.permissions import Caller
from schema.errors import Rejection
from services.access.callers import still_valid
from services.agents.runnable import agent_to_run
from services.runs.chat import cancel_chat, requested_calls, start_chat, submit_results
from services.runs.queries import runs_by_id
from services.work.transaction import Tx
from web.openai_chat.requests import Completion

_PAUSE = 0.02
"""Seconds between two looks at a run, however often other work commits."""
_FINISH_REASONS = {
    RunStatus.COMPLETED: "stop",
    RunStatus.GUARDRAIL_BLOCKED: "content_filter",
    RunStatus.AWAITING_TOOL_RESULTS: "tool_calls",
}
_ERRORS = {
    RunStatus.FAILED: ("RUN_FAILED", 502, "failed."),
    RunStatus.BUDGET_EXCEEDED: ("INSUFFICIENT_QUOTA", 429, "is over its budget."),
    RunStatus.CANCELLED: ("RUN_CANCELLED", 409, "was cancelled."),
    RunStatus.AWAITING_APPROVAL: ("AWAITING_APPROVAL", 409, "goes on once a person has decided."),
}


@dataclass(frozen=True, slots=True)
class Progress:
    run: Run
    tool_calls: list[dict[str, Any]]

    def finish_reason(self) -> str:
        """Raises where the protocol has no word for how the run stopped."""
        if reason := _FINISH_REASONS.get(self.run.status):
            return reason
        code, status, what = _ERRORS[self.run.status]
        why = f"The run {self.run.id} {what} {self.run.error or ''}"
        raise Rejection(code, why.strip(), status)


def begin(tx: Tx, completion: Completion) -> Run:
    name, _, environment = completion.model.partition("@")
    agent = agent_to_run(tx, name)
    if not (results := completion.results()):
        return start_chat(tx, agent.id, completion.chat(environment or None))
    # A call's id begins with its run's, so the client needs to keep nothing but its messages.
    run_id = next(iter(results)).partition("-")[0]
    calls = requested_calls(tx, [run_id])[run_id]
    ids = {f"{run_id}-{call.id}": call.id for call in calls}
    if set(ids) != set(results):
        raise invalid("Send one result for each call that the run awaits, once.", "messages")
    return submit_results(tx, run_id, {ids[key]: result for key, result in results.items()})


@dataclass(slots=True)
class Turn:
    app: Starlette
    caller: Caller
    run_id: str
    stopped: bool = False

    async def follow(self) -> AsyncGenerator[Progress]:
        """The run as it goes on. The last state is the first in which it is not running."""
        async with aclosing(self.app.state.wakeups.listen()) as wakeups:
            async for _ in wakeups:
                progress = await self.app.state.store.read(self.caller, _progress, self.run_id)
                self.stopped = progress.run.status is not RunStatus.RUNNING
                yield progress
                if self.stopped:
                    return
                await asyncio.sleep(_PAUSE)

    async def cancel_if_left(self) -> None:
        """Once nobody is left to read the answer, no more is spent on it."""
        if not self.stopped:
            with suppress(Refusal):
                await self.app.state.store.write(self.caller, cancel_chat, self.run_id)


def _progress(tx: Tx, run_id: str) -> Progress:
    if (caller := still_valid(tx, [tx.caller])[tx.caller]) is None:
        raise forbidden("This key or sign-in has ended.")
    tx.act_as(caller)
    if (run := runs_by_id(tx, [run_id]).get(run_id)) is None:
        raise not_found("The run")
    waiting = run.status is RunStatus.AWAITING_TOOL_RESULTS
    calls = [
        {
            "id": f"{run_id}-{call.id}",
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for call in (requested_calls(tx, [run_id])[run_id] if waiting else ())
    ]
    return Progress(run, calls)
