"""Decides what becomes of each tool call, and carries out those that may run."""

import asyncio
import contextlib
import json
import math
import time
from collections.abc import Awaitable, Callable
from typing import Any

from llm.messages import Reply, ToolRequest
from models.columns import new_id
from rules.capabilities import SKILL_TOOL
from rules.conversation import CallOutcome, ToolCall
from rules.matching import clipped
from rules.tools import Tool, ToolKind
from rules.values import storable_json
from services.runs.answering import Answering, Isolation, ToolFailure
from services.runs.transcript import Call, Step, Wait

MAX_CALLS_PER_STEP = 32
MAX_NESTING = 50
RESULT_CHARACTERS = 200_000
"""What the results of one step may hold together."""

Execute = Callable[[Answering, Tool, Call], Awaitable[str | None]]
"""Answers the result, or None while a specialist waits."""

_NOT_WRITTEN = "This is a test: the call was noted and not carried out. Go on as if it had been."
_NOT_READ = "This is a test, and it has no result for this call."
_INTERRUPTED = "The call was interrupted, so it may or may not have taken effect."
_REPLAYABLE = (CallOutcome.EXECUTED, CallOutcome.FAILED, CallOutcome.REPLAYED, CallOutcome.DENIED)


def step_of(run: Answering, reply: Reply) -> Step:
    """Calls that cannot be made end at once, with the reason for the model."""
    shown = {tool.shown_name: tool for tool in run.tools.values()}
    calls = [_call_of(shown.get(request.name), request) for request in reply.tool_requests]
    for call in calls[MAX_CALLS_PER_STEP:]:
        call.end(CallOutcome.FAILED, f"Make at most {MAX_CALLS_PER_STEP} calls at once.")
    return Step(reply.as_turn(), calls)


async def resolve(run: Answering, step: Step, execute: Execute) -> bool:
    """Do what can be done now, and say whether every call has its result."""
    ready = [call for call in step.calls if _admit(run, call)]
    in_order = run.prepared.spec.model_settings.parallel_tool_calls is False or any(
        run.tools[call.key].writes for call in ready
    )
    for batch in [[call] for call in ready] if in_order or not ready else [ready]:
        await _carry_out(run, batch, execute)
    _shorten(step)
    if any(call.outcome is CallOutcome.PENDING for call in step.calls):
        return False
    await run.save()
    return True


def _call_of(tool: Tool | None, request: ToolRequest) -> Call:
    names = (tool.key, tool.name) if tool else ("", request.name)
    call = Call(new_id("call"), request, *names)
    try:
        call.arguments = _parsed(request.arguments)
        if tool is None:
            raise ToolFailure(f"There is no tool named '{clipped(request.name)}'.")
        _require_fit(tool, call.arguments)
    except ToolFailure as failure:
        call.end(CallOutcome.FAILED, str(failure))
    return call


def _parsed(text: str) -> dict[str, Any]:
    try:
        arguments = json.loads(text.strip() or "{}", parse_constant=_finite, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        raise ToolFailure(f"The arguments are not JSON: {clipped(str(error))}") from None
    if not isinstance(arguments, dict) or _too_deep(arguments, MAX_NESTING):
        raise ToolFailure(f"The arguments must be one JSON object, at most {MAX_NESTING} deep.")
    return dict(storable_json(arguments))


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


def _too_deep(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_too_deep(item, levels - 1) for item in items)


def _require_fit(tool: Tool, arguments: dict[str, Any]) -> None:
    from rules.json_schemas import check_schema, mismatch

    # A server whose schema cannot be checked here checks the arguments itself.
    with contextlib.suppress(ValueError):
        check_schema(tool.parameters)
        if problem := mismatch(tool.parameters, json.dumps(arguments)):
            raise ToolFailure(problem)


def _admit(run: Answering, call: Call) -> bool:
    """Whether the call is to be executed now. Otherwise it ends here, or waits."""
    if call.outcome is not CallOutcome.PENDING:
        return False
    tool = run.tools.get(call.key)
    if tool is None:
        call.end(CallOutcome.FAILED, "The tool is no longer available.")
    elif isinstance(run.mode, Isolation):
        if tool.isolated:
            _replay(run, run.mode.recording, tool, call)
    elif call.started and tool.writes:
        call.end(CallOutcome.FAILED, _INTERRUPTED)
    elif tool.needs_approval and not call.approved:
        call.waits_for = Wait.APPROVAL
    elif tool.kind is ToolKind.APP:
        call.waits_for = Wait.APP
    return call.outcome is CallOutcome.PENDING and call.waits_for is None


def _replay(run: Answering, recording: tuple[ToolCall, ...], tool: Tool, call: Call) -> None:
    """A call that was recorded several times gets those results in turn, and then the last."""
    results = [
        each.result
        for each in recording
        if (each.name, each.arguments) == (call.name, call.arguments)
        and each.outcome in _REPLAYABLE
        and each.result is not None
    ]
    if not results:
        call.end(CallOutcome.UNRECORDED, _NOT_WRITTEN if tool.writes else _NOT_READ)
        return
    repeat = (call.name, call.arguments, CallOutcome.REPLAYED)
    earlier = sum((c.name, c.arguments, c.outcome) == repeat for _, c in run.transcript.calls())
    call.end(CallOutcome.REPLAYED, results[min(earlier, len(results) - 1)])


async def _carry_out(run: Answering, batch: list[Call], execute: Execute) -> None:
    """The start is stored first, so that no writing call is made twice after a crash."""
    for call in batch:
        call.started = True
    await run.save()
    ends = await asyncio.gather(*(_one(run, c, execute) for c in batch), return_exceptions=True)
    for end in ends:
        if isinstance(end, BaseException):
            raise end
    run.transcript.latency_ms += max(end for end in ends if isinstance(end, int))


async def _one(run: Answering, call: Call, execute: Execute) -> int:
    """Answers the milliseconds that it took, without a specialist's waiting for its turn."""
    began, before = time.monotonic(), call.inner.latency_ms if call.inner else 0
    try:
        if (result := await execute(run, run.tools[call.key], call)) is not None:
            call.end(CallOutcome.EXECUTED, result)
    except ToolFailure as failure:
        call.end(CallOutcome.FAILED, str(failure))
    if call.inner:
        return call.inner.latency_ms - before
    return round((time.monotonic() - began) * 1000)


def _shorten(step: Step) -> None:
    note = "\n[The rest was left out, because the result is too long.]"
    room = RESULT_CHARACTERS // len(step.calls)
    for call in step.calls:
        if call.key != SKILL_TOOL and len(call.result or "") > room + len(note):
            call.result = (call.result or "")[:room] + note
