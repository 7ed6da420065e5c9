"""A connection's model and HTTP client, and one exchange over them."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from llm import outbound
from llm.messages import Connection, Failure, ProviderError, Reply, Request
from llm.providers import LOCAL, PROVIDERS
from llm.providers.chat import ChatServer, chat_address
from llm.providers.failures import GIVING_A_KEY, provider_error
from llm.providers.replies import reply_of
from rules.addresses import why_url_barred
from rules.values import storable

if TYPE_CHECKING:
    from llm.providers.library import Library

_LONGEST_TIMEOUT = 3600
_OPTIONAL_SETTINGS = ("temperature", "top_p", "parallel_tool_calls")


class _ListenerFailed(Exception):
    """Carries the caller's own error past the handling of the provider's."""


class Client:
    def __init__(self, connection: Connection) -> None:
        """Blocks while libraries load and a local model starts. Raises a fatal `ProviderError`."""
        try:
            connection = _checked(_served(connection))
            self.http = outbound.client(connection.private_network, timeout=_LONGEST_TIMEOUT)
            self._connection, address = connection, chat_address(connection)
            self._server = ChatServer(connection, address, self.http) if address else self._library
        except Exception as error:
            message = f"The provider '{connection.provider}' cannot be used: {error}"
            raise provider_error(
                ProviderError(Failure.FATAL, message), connection.api_key
            ) from None
        self._key = connection.api_key
        self._rejected: set[str] = set()

    @property
    def model(self) -> Any:
        """pydantic-ai's model. For a chat server, asking for it loads that library."""
        return self._library.model

    @cached_property
    def _library(self) -> "Library":
        from llm.providers.library import Library

        return Library(self._connection, self.http)

    async def ask(self, request: Request, on_text: Callable[[str], None] | None) -> Reply:
        started = time.perf_counter()
        settings = self._settings(request)
        try:
            async with asyncio.timeout(request.settings.timeout):
                listener = partial(_tell, on_text) if on_text else None
                response = await self._server.exchange(request, settings, listener)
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

    def _settings(self, request: Request) -> dict[str, Any]:
        settings: dict[str, Any] = {"max_tokens": request.settings.max_tokens}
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
        body = getattr(error, "body", None)
        if not isinstance(body, dict):
            return False
        name = body.get("param")
        unsupported = "unsupported" in str(body).lower()
        if unsupported and name in ("max_tokens", *_OPTIONAL_SETTINGS) and name in settings:
            self._rejected.add(name)
            return True
        return False


def warm_up(connection: Connection) -> None:
    """Build a client and drop it. What is wrong with the connection is left for a call to say."""
    if connection.provider == LOCAL:
        connection = replace(
            connection, provider="openai", base_url="http://localhost", private_network=True
        )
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
        raise ValueError(f"it has no API key. {GIVING_A_KEY}")
    if not (key.isascii() and key.isprintable()):
        raise ValueError("its key holds a line break or another character that no key has.")
    return replace(connection, api_key=key or None)


def _tell(on_text: Callable[[str], None], text: str) -> None:
    try:
        on_text(storable(text))
    except Exception as error:
        raise _ListenerFailed(error) from error
