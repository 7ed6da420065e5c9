"""Requests into pydantic-ai's messages, and its responses into replies."""

import re

from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from llm.messages import Failure, ProviderError, Reply, Request, ToolRequest, Turn, Usage
from rules.values import storable

_FENCED = re.compile(r"```(?:json)?\n(.*)```", re.DOTALL)


def messages_of(request: Request) -> list[ai.ModelMessage]:
    messages: list[ai.ModelMessage] = []
    parts: list[ai.ModelRequestPart] = []
    for turn in request.turns:
        if turn.role == "assistant":
            messages += [ai.ModelRequest(parts)] if parts else []
            messages.append(_response(turn))
            parts = []
        elif turn.answers:
            parts.append(ai.ToolReturnPart(turn.answers.name, turn.content, turn.answers.id))
        else:
            parts.append(ai.UserPromptPart(turn.content))
    return [*messages, ai.ModelRequest(parts, instructions=request.system or None)]


def _response(turn: Turn) -> ai.ModelMessage:
    if turn.provider_state:
        return ai.ModelMessagesTypeAdapter.validate_json(turn.provider_state)[0]
    text = [ai.TextPart(turn.content)] if turn.content else []
    calls = [ai.ToolCallPart(call.name, call.arguments, call.id) for call in turn.tool_requests]
    return ai.ModelResponse([*text, *calls])


def parameters_of(request: Request, model: Model) -> ModelRequestParameters:
    parameters = ModelRequestParameters(
        function_tools=[
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.parameters,
                strict=False,
            )
            for tool in request.tools
        ]
    )
    if request.output_schema is not None:
        native = model.profile.get("supports_json_schema_output", False)
        parameters.output_mode = "native" if native else "prompted"
        parameters.output_object = OutputObjectDefinition(request.output_schema, name="reply")
    return parameters


def reply_of(response: ai.ModelResponse, request: Request, latency_ms: int) -> Reply:
    """Raises `ProviderError` for a response that holds no answer."""
    text = storable("".join(p.content for p in response.parts if isinstance(p, ai.TextPart)))
    if request.output_schema is not None and (fenced := _FENCED.fullmatch(text.strip())):
        text = fenced[1].strip()
    calls = tuple(
        ToolRequest(*map(storable, (call.tool_call_id, call.tool_name, _arguments(call))))
        for call in response.tool_calls
    )
    cut_off = response.finish_reason == "length"
    reply = Reply(text, _usage(response), latency_ms, cut_off, calls, _state(response))
    _require_answer(response, reply)
    return reply


def _arguments(call: ai.ToolCallPart) -> str:
    return call.args if call.args and isinstance(call.args, str) else call.args_as_json_str()


def _require_answer(response: ai.ModelResponse, reply: Reply) -> None:
    if response.finish_reason == "content_filter":
        details = response.provider_details or {}
        why = details.get("refusal") or details.get("block_reason") or "content filter"
        message = f"The provider refused to answer: {why}"
        raise ProviderError(Failure.REJECTED, message, usage=reply.usage)
    if response.finish_reason == "error":
        message = "The model broke off its reply with an error."
        raise ProviderError(Failure.UNKNOWN_OUTCOME, message, usage=reply.usage)
    if not (reply.text or reply.tool_requests or reply.cut_off):
        message = "The model's reply was empty."
        raise ProviderError(Failure.UNKNOWN_OUTCOME, message, usage=reply.usage)


def _usage(response: ai.ModelResponse) -> Usage | None:
    used = response.usage
    counts = used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
    return Usage(*counts) if any(counts) and min(counts) >= 0 else None


def _state(response: ai.ModelResponse) -> str | None:
    """The whole response, if it calls tools and holds more than its text and calls can repeat."""
    if response.tool_calls and any(
        isinstance(part, ai.ThinkingPart) or part.provider_details for part in response.parts
    ):
        return ai.ModelMessagesTypeAdapter.dump_json([response], exclude_none=True).decode()
    return None
