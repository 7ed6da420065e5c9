"""The turns between a model and its tools, until it answers, waits or must stop."""

from collections.abc import Iterable
from dataclasses import replace

from llm.messages import Reply, Request, ToolDefinition, Turn
from rules import variables
from rules.conversation import Question, RunStatus
from rules.tools import Tool, ToolKind
from services.runs import calls, compaction, memory
from services.runs.answering import Answering, ToolFailure
from services.runs.endpoint import ask_endpoint
from services.runs.prepared import Prepared
from services.runs.tools import execute
from services.runs.transcript import Call, Transcript, Wait


async def converse(run: Answering) -> None:
    """Carry the transcript on. It is still running afterwards if a call waits for someone."""
    guardrails = run.prepared.spec.capabilities.guardrails
    if run.prepared.endpoint:
        await ask_endpoint(run, run.prepared.endpoint)
    elif guardrails and (why := guardrails.objection_to_input(run.question.input)):
        run.transcript.end(RunStatus.GUARDRAIL_BLOCKED, guardrails.message, why)
    else:
        await _take_steps(run, await _opening(run))


def opening_request(
    prepared: Prepared, question: Question, tools: Iterable[Tool], *additions: str
) -> Request:
    instructions = variables.fill(prepared.spec.instructions, question.variables)
    system = "\n\n".join(filter(None, (instructions, prepared.material.prompt, *additions)))
    turns = (*(Turn(m.role, m.content) for m in question.history), Turn("user", question.input))
    offered = tuple(ToolDefinition(t.shown_name, t.description, t.parameters) for t in tools)
    return Request(system, turns, prepared.spec.model_settings, tools=offered)


async def _opening(run: Answering) -> Request:
    run.tools = await run.prepared.current_tools()
    run.transcript.context_files = run.prepared.material.context_names
    summary, kept = await compaction.compact(run)
    question = run.question.model_copy(update={"history": kept}) if summary else run.question
    notes = await memory.recalled(run)
    return opening_request(run.prepared, question, run.tools.values(), notes, summary)


async def _take_steps(run: Answering, opening: Request) -> None:
    steps, most = run.transcript.steps, run.prepared.spec.max_steps
    while not steps or await calls.resolve(run, steps[-1], _execute):
        reply = await _ask(run, opening)
        if not reply.tool_requests:
            _answer(run, reply)
            return
        if len(steps) + 1 >= most:
            error = f"The agent still called tools at its limit of {most} steps."
            run.transcript.end(RunStatus.FAILED, error=error)
            return
        steps.append(calls.step_of(run, reply))


async def _ask(run: Answering, request: Request) -> Reply:
    if later := [turn for step in run.transcript.steps for turn in step.turns()]:
        request = replace(request, turns=(*request.turns, *later))
    # Text that a guardrail may yet block must not reach the user piece by piece.
    held_back = run.prepared.spec.capabilities.guardrails is not None
    on_text = run.live.on_text if run.live and not held_back else None
    paid = await run.gateway.call(
        run.prepared.model, request, repeatable=on_text is None, on_text=on_text
    )
    run.transcript.pay(paid)
    return paid.reply


def _answer(run: Answering, reply: Reply) -> None:
    guardrails, text = run.prepared.spec.capabilities.guardrails, reply.text
    if reply.cut_off and not text.strip():
        most = run.prepared.spec.model_settings.max_tokens
        error = f"The model used up its max_tokens of {most:,} before it wrote an answer."
        run.transcript.end(RunStatus.FAILED, error=error)
    elif guardrails and (why := guardrails.objection_to_output(text)):
        run.transcript.end(RunStatus.GUARDRAIL_BLOCKED, guardrails.message, why)
    else:
        run.transcript.end(RunStatus.COMPLETED, text)


async def _execute(run: Answering, tool: Tool, call: Call) -> str | None:
    if tool.kind is not ToolKind.SPECIALIST:
        return await execute(run, tool, call)
    inner = await _delegate(run, tool.provider, call)
    if inner.waiting(Wait.APPROVAL) or inner.waiting(Wait.APP):
        return None
    if inner.status is not RunStatus.COMPLETED:
        raise ToolFailure(f"The specialist gave no answer. {inner.error}")
    return inner.output


async def _delegate(run: Answering, name: str, call: Call) -> Transcript:
    """The specialist is as isolated as the agent that asks, and pays from the same budget."""
    specialist = run.prepared.specialists[name]
    settings = run.prepared.delegation
    if call.inner is None:
        asked = sum(bool(each.inner) for step in run.transcript.steps for each in step.calls)
        if asked >= settings.max_calls:
            raise ToolFailure(f"Specialists can be asked at most {settings.max_calls} times.")
        call.inner = Transcript(specialist.agent_id, specialist.version, name)
    history = run.question.history if settings.share_history else ()
    task = Question(input=call.arguments["task"], history=history, variables=run.question.variables)
    mode = replace(run.live, on_text=None) if run.live else run.mode
    if call.inner.status is RunStatus.RUNNING:
        await converse(Answering(specialist.prepared, task, run.gateway, mode, call.inner))
    return call.inner
