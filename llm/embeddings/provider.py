"""One attempt at one call to a provider's embedding model."""

import asyncio
from collections.abc import Sequence
from typing import Any, Literal

from llm.call import client_for
from llm.embeddings import Embedded, packed
from llm.messages import Connection, Failure, ProviderError, Usage

Kind = Literal["query", "document"]

TIMEOUT_SECONDS = 120


async def embed(connection: Connection, texts: Sequence[str], kind: Kind) -> Embedded:
    """Raises `ProviderError` for any failure."""
    client = await client_for(connection)
    from llm.providers.failures import provider_error

    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            result = await _model(connection, client.model).embed(texts, input_type=kind)
        if len(result.embeddings) != len(texts):
            raise ValueError(f"{len(result.embeddings)} vectors came for {len(texts)} texts")
        tokens = result.usage.input_tokens
        return Embedded(packed(result.embeddings), Usage(tokens) if tokens else None)
    except TimeoutError:
        message = f"The model did not answer within {TIMEOUT_SECONDS} seconds."
        raise ProviderError(Failure.UNKNOWN_OUTCOME, message) from None
    except Exception as error:
        raise provider_error(error, connection.api_key) from None


def _model(connection: Connection, chat: Any) -> Any:
    """The chat model's provider holds the key, the address and the guarded HTTP client."""
    if connection.provider.startswith("google"):
        from pydantic_ai.embeddings.google import GoogleEmbeddingModel

        return GoogleEmbeddingModel(connection.model, provider=chat.provider)
    if not hasattr(chat.provider.client, "embeddings"):
        raise ProviderError(Failure.FATAL, f"'{connection.provider}' offers no embeddings.")
    from pydantic_ai.embeddings.openai import OpenAIEmbeddingModel

    return OpenAIEmbeddingModel(connection.model, provider=chat.provider)
