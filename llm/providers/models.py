"""The pydantic-ai model for a connection, with its key and address and no others."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider_class

from llm.messages import Connection
from llm.providers.chat import NO_KEY, chat_address

_ARGUMENTS = {
    "azure": {"base_url": "azure_endpoint"},
    "azure-responses": {"base_url": "azure_endpoint"},
    "litellm": {"base_url": "api_base"},
    "snowflake": {"api_key": "token"},
}
_AMBIENT = re.compile(
    r"(?!REDRAFT_)\w+_(BASE_URL|CUSTOM_HEADERS)|OPENAI_(ORG_ID|PROJECT_ID)|AZURE_OPENAI_AD_TOKEN"
    r"|AZURE_OPENAI_ENDPOINT|COPILOT_API_URL|GITHUB_COPILOT_API_BASE|HEROKU_INFERENCE_URL"
    r"|CLOUDFLARE_ACCOUNT_ID|SNOWFLAKE_ACCOUNT|GOOGLE_CLOUD_(PROJECT|LOCATION)"
)
_environment_lock = threading.Lock()


def model_for(connection: Connection, http: httpx2.AsyncClient) -> Model:
    with _without_ambient_settings():
        if address := chat_address(connection):
            return _compatible_model(connection, address, http)
        provider = _provider(connection, http)
        return infer_model(f"{connection.provider}:{connection.model}", lambda _: provider)


def _compatible_model(connection: Connection, address: str, http: httpx2.AsyncClient) -> Model:
    """Embeddings use its provider. Chats with such a server go through `ChatServer`."""
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    key = connection.api_key or NO_KEY
    provider = OpenAICompatibleProvider("openai", base_url=address, api_key=key, http_client=http)
    return OpenAIChatModel(connection.model, provider=provider)


def _provider(connection: Connection, http: httpx2.AsyncClient) -> Provider[Any]:
    given = {
        "api_key": connection.api_key or NO_KEY,
        "base_url": connection.base_url,
        "http_client": http,
    }
    names = _ARGUMENTS.get(connection.provider, {})
    arguments = {names.get(name, name): value for name, value in given.items() if value}
    return infer_provider_class(connection.provider)(**arguments)


@contextmanager
def _without_ambient_settings() -> Iterator[None]:
    """Hide the variables from which a new client would take another address or more headers."""
    with _environment_lock:
        hidden = {name: os.environ.pop(name) for name in os.environ if _AMBIENT.fullmatch(name)}
        try:
            yield
        finally:
            os.environ.update(hidden)
