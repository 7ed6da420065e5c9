"""A connection's model and HTTP client, and one exchange over them."""

import asyncio
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from pydantic_ai import direct
from pydantic_ai import messages as ai
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.settings import ModelSettings

from llm import outbound
from llm.messages import Connection, Failure, ProviderError, Reply, Request
from llm.providers import LOCAL, PROVIDERS
from llm.providers.failures import provider_error
from llm.providers.models import model_for
from llm.providers.translate import messages_of, parameters_of, reply_of
from rules.addresses import why_url_barred
from rules.values import storable

_LONGEST_TIMEOUT = 3600
_OPTIONAL_SETTINGS = ("temperature", "top_p", "parallel_tool_calls")

# Dropping the settings that a model rejects is intended, and pydantic-ai warns of each.
warnings.filterwarnings("ignore", category=UserWarning, module=r"pydantic_ai\.|llm\.providers\.")


class _ListenerFailed(Exception):
    """Carries the caller's own error past the handling of the provider's."""


class Client:
    def __init__(self, connection: Connection) -> None:
        """Blocks while libraries load and a local model starts. Raises a fatal `ProviderError`."""
        try:
            connection = _checked(_served(connection))
            self.http = outbound.client(connection.private_network, timeout=_LONGEST_TIMEOUT)
            self.model = model_for(connection, self.http)
        except Exception as error:
            message = f"The provider '{connection.provider}' cannot be used: {error}"
            raise provider_error(
                ProviderError(Failure.FATAL, message), connection.api_key
            ) from None
        self._key = connection.api_key
        self._rejected: set[str] = set()
        # OpenAI would otherwise keep each conversation for a month.
        keeps = type(self.model).__name__ == "OpenAIResponsesModel"
        self._fixed = {"openai_store": False} if keeps else {}
        sdk = getattr(self.model, "client", None)
        if sdk is not None and hasattr(sdk, "max_retries"):
            sdk.max_retries = 0

    async def ask(self, request: Request, on_text: Callable[[str], None] | None) -> Reply:
        started = time.perf_counter()
        settings = self._settings(request)
        try:
            async with asyncio.timeout(request.settings.timeout):
                response = await self._exchange(request, settings, on_text)
            return reply_of(response, request, round((time.perf_counter() - started) * 1000))
        except _ListenerFailed as wrapped:
            raise wrapped.args[0] from None
        except TimeoutError:
            message = f"The model did not answer within {request.settings.timeout:g} seconds."
            raise ProviderError(Failure.UNKNOWN_OUTCOME, message) from None
        except Exception as error:
            failed = provider_error(error, self._key)
            if self._learn_from(error, settings):
                failed = ProviderError(Failure.UNAVAILABLE, failed.message, retry_after=0)
            raise failed from None

    async def _exchange(
        self, request: Request, settings: dict[str, Any], on_text: Callable[[str], None] | None
    ) -> ai.ModelResponse:
        options: dict[str, Any] = {
            "model_settings": cast(ModelSettings, settings),
            "model_request_parameters": parameters_of(request, self.model),
            "instrument": False,
        }
        messages = messages_of(request)
        if on_text is None:
            return await direct.model_request(self.model, messages, **options)
        async with direct.model_request_stream(self.model, messages, **options) as stream:
            async for event in stream:
                if text := _text_of(event):
                    _tell(on_text, storable(text))
            return stream.get()

    def _settings(self, request: Request) -> dict[str, Any]:
        settings: dict[str, Any] = {"max_tokens": request.settings.max_tokens, **self._fixed}
        for name in _OPTIONAL_SETTINGS:
            if (value := getattr(request.settings, name)) is not None:
                settings[name] = value
        for name in self._rejected:
            settings.pop(name, None)
        if "max_tokens" in self._rejected:
            settings["extra_body"] = {"max_completion_tokens": request.settings.max_tokens}
        return settings

    def _learn_from(self, error: Exception, settings: dict[str, Any]) -> bool:
        """Note a setting that the server calls unsupported, so that the next attempt works."""
        if not isinstance(error, ModelHTTPError) or not isinstance(error.body, dict):
            return False
        name = error.body.get("param")
        unsupported = "unsupported" in str(error.body).lower()
        if unsupported and name in ("max_tokens", *_OPTIONAL_SETTINGS) and name in settings:
            self._rejected.add(name)
            return True
        return False


def warm_up(connection: Connection) -> None:
    """Build a client and drop it. What is wrong with the connection is left for a call to say."""
    if connection.provider == LOCAL:
        connection = replace(connection, provider="openai-chat", api_key="unused")
    with suppress(ProviderError):
        Client(connection)


def _served(connection: Connection) -> Connection:
    if connection.provider != LOCAL:
        return connection
    from llm import local

    address = local.base_url(connection.model)
    return replace(connection, base_url=address, api_key=local.api_key(), private_network=True)


def _checked(connection: Connection) -> Connection:
    if connection.provider not in PROVIDERS:
        raise ValueError(f"choose one of {', '.join(sorted(PROVIDERS))}.")
    if connection.base_url and (
        reason := why_url_barred(connection.base_url, connection.private_network)
    ):
        raise ValueError(reason)
    key = (connection.api_key or "").strip()
    if not key and not connection.base_url:
        raise ValueError("it has neither an API key nor a base URL.")
    if not (key.isascii() and key.isprintable()):
        raise ValueError("its key holds a line break or another character that no key has.")
    return replace(connection, api_key=key or None)


def _tell(on_text: Callable[[str], None], text: str) -> None:
    try:
        on_text(text)
    except Exception as error:
        raise _ListenerFailed(error) from error


def _text_of(event: ai.ModelResponseStreamEvent) -> str:
    if isinstance(event, ai.PartStartEvent) and isinstance(event.part, ai.TextPart):
        return event.part.content
    if isinstance(event, ai.PartDeltaEvent) and isinstance(event.delta, ai.TextPartDelta):
        return event.delta.content_delta
    return ""
