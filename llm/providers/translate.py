"""Requests into pydantic-ai's messages, and its responses into what was received."""

from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from llm.messages import Request, ToolRequest, Turn, Usage
from llm.providers.replies import Received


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


def received_of(response: ai.ModelResponse) -> Received:
    details, used = response.provider_details or {}, response.usage
    why = details.get("refusal") or details.get("block_reason") or "content filter"
    return Received(
        text="".join(p.content for p in response.parts if isinstance(p, ai.TextPart)),
        tool_requests=tuple(
            ToolRequest(c.tool_call_id, c.tool_name, _arguments(c)) for c in response.tool_calls
        ),
        finish_reason=response.finish_reason,
        usage=Usage(
            used.input_tokens, used.output_tokens, used.cache_read_tokens, used.cache_write_tokens
        ),
        refusal=why if response.finish_reason == "content_filter" else None,
        state=_state(response),
    )


def _arguments(call: ai.ToolCallPart) -> str:
    return call.args if call.args and isinstance(call.args, str) else call.args_as_json_str()


def _state(response: ai.ModelResponse) -> str | None:
    """The whole response, if it calls tools and holds more than its text and calls can repeat."""
    if response.tool_calls and any(
        isinstance(part, ai.ThinkingPart) or part.provider_details for part in response.parts
    ):
        return ai.ModelMessagesTypeAdapter.dump_json([response], exclude_none=True).decode()
    return None
