"""The protocols that pydantic-ai speaks for Redraft."""

import warnings
from collections.abc import Callable
from typing import Any, cast

import httpx2
from pydantic_ai import direct
from pydantic_ai import messages as ai
from pydantic_ai.settings import ModelSettings

from llm.messages import Connection, Request
from llm.providers.models import model_for
from llm.providers.replies import Received
from llm.providers.translate import messages_of, parameters_of, received_of

# Dropping the settings that a model rejects is intended, and pydantic-ai warns of each.
warnings.filterwarnings("ignore", category=UserWarning, module=r"pydantic_ai\.|llm\.providers\.")


class Library:
    def __init__(self, connection: Connection, http: httpx2.AsyncClient) -> None:
        self.model = model_for(connection, http)
        # OpenAI would otherwise keep each conversation for a month.
        keeps = type(self.model).__name__ == "OpenAIResponsesModel"
        self._fixed = {"openai_store": False} if keeps else {}
        sdk = getattr(self.model, "client", None)
        if sdk is not None and hasattr(sdk, "max_retries"):
            sdk.max_retries = 0

    async def exchange(
        self, request: Request, settings: dict[str, Any], on_text: Callable[[str], None] | None
    ) -> Received:
        options: dict[str, Any] = {
            "model_settings": cast(ModelSettings, settings | self._fixed),
            "model_request_parameters": parameters_of(request, self.model),
            "instrument": False,
        }
        messages = messages_of(request)
        if on_text is None:
            return received_of(await direct.model_request(self.model, messages, **options))
        async with direct.model_request_stream(self.model, messages, **options) as stream:
            async for event in stream:
                if text := _text_of(event):
                    on_text(text)
            return received_of(stream.get())


def _text_of(event: ai.ModelResponseStreamEvent) -> str:
    if isinstance(event, ai.PartStartEvent) and isinstance(event.part, ai.TextPart):
        return event.part.content
    if isinstance(event, ai.PartDeltaEvent) and isinstance(event.delta, ai.TextPartDelta):
        return event.delta.content_delta
    return ""
