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
from llm.providers import CHAT_ENDPOINTS, LOCAL

# Given no key at all, the libraries would look for one in the environment.
_NO_KEY = "no-key"
_ARGUMENTS = {
    "azure": {"base_url": "azure_endpoint"},
    "azure-responses": {"base_url": "azure_endpoint"},
    "litellm": {"base_url": "api_base"},
    "snowflake": {"api_key": "token"},
}
_SCHEMAS_VARY_BY_MODEL = ("groq", "huggingface")
_AMBIENT = re.compile(
    r"(?!REDRAFT_)\w+_(BASE_URL|CUSTOM_HEADERS)|OPENAI_(ORG_ID|PROJECT_ID)|AZURE_OPENAI_AD_TOKEN"
    r"|AZURE_OPENAI_ENDPOINT|COPILOT_API_URL|GITHUB_COPILOT_API_BASE|HEROKU_INFERENCE_URL"
    r"|CLOUDFLARE_ACCOUNT_ID|SNOWFLAKE_ACCOUNT|GOOGLE_CLOUD_(PROJECT|LOCATION)"
)
_environment_lock = threading.Lock()


def model_for(connection: Connection, http: httpx2.AsyncClient) -> Model:
    with _without_ambient_settings():
        if address := _chat_server(connection):
            return _chat_model(connection, address, http)
        provider = _provider(connection, http)
        return infer_model(f"{connection.provider}:{connection.model}", lambda _: provider)


def _chat_server(connection: Connection) -> str | None:
    if connection.provider in (LOCAL, "openai", *CHAT_ENDPOINTS):
        return connection.base_url or CHAT_ENDPOINTS.get(connection.provider)
    return None


def _chat_model(connection: Connection, address: str, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    # Ollama ignores `max_completion_tokens`, and OpenAI's reasoning models refuse `max_tokens`.
    hosted = httpx2.URL(address).host.endswith((".openai.com", ".azure.com"))
    profile = OpenAIModelProfile(
        supports_json_schema_output=connection.provider not in _SCHEMAS_VARY_BY_MODEL,
        openai_chat_supports_max_completion_tokens=hosted,
        openai_chat_streaming_requires_finish_reason=True,
        # It takes effect only where the reported total shows that reasoning was left out.
        openai_chat_completion_tokens_omit_reasoning=True,
    )
    provider = OpenAICompatibleProvider(
        "openai",
        base_url=address,
        api_key=connection.api_key or _NO_KEY,
        http_client=http,
        profile=profile,
    )
    return OpenAIChatModel(connection.model, provider=provider)


def _provider(connection: Connection, http: httpx2.AsyncClient) -> Provider[Any]:
    given = {
        "api_key": connection.api_key or _NO_KEY,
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
