"""What a library's exception means for the caller: retry, give up this request, or stop."""

import re
from collections.abc import Iterator

import httpx2
from pydantic_ai import exceptions as ai

from llm.messages import Failure, ProviderError
from llm.outbound import BarredAddress
from rules.values import storable

_MAX_MESSAGE = 600
_EXHAUSTED = re.compile(r"insufficient_quota|credit balance|usage limits|PerDay|limit: 0\b")
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key not valid|API key expired")
_RETRY_DELAY = re.compile(r"retryDelay['\"]: ['\"](\d+(?:\.\d+)?)s")
_SECONDS = re.compile(r"\d+\.\d+")


def provider_error(error: Exception, api_key: str | None) -> ProviderError:
    """The error to raise in its place, with a short message that is free of the key."""
    found = error if isinstance(error, ProviderError) else _classify(error)
    message = found.message.replace(api_key, "[key]") if api_key else found.message
    if len(message) > _MAX_MESSAGE:
        message = message[:_MAX_MESSAGE] + "…"
    return ProviderError(found.failure, storable(message), found.retry_after, found.usage)


def _classify(error: Exception) -> ProviderError:
    for cause in _causes(error):
        if isinstance(cause, BarredAddress):
            return ProviderError(Failure.FATAL, str(cause))
        if isinstance(cause, httpx2.ConnectError):
            return ProviderError(Failure.UNAVAILABLE, f"The provider cannot be reached: {cause}")
        if isinstance(cause, httpx2.TransportError):
            return ProviderError(Failure.UNKNOWN_OUTCOME, f"The connection broke: {cause}")
        if 300 <= getattr(getattr(cause, "response", None), "status_code", 0) < 400:
            message = "The provider redirects elsewhere. Set the base URL to the final address."
            return ProviderError(Failure.FATAL, message)
    if isinstance(error, ai.ModelAPIError):
        return _reported(error)
    if isinstance(error, ai.UserError):
        return ProviderError(Failure.REJECTED, f"The model cannot take this request: {error}")
    return ProviderError(Failure.UNKNOWN_OUTCOME, f"The reply could not be read: {error}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _reported(error: ai.ModelAPIError) -> ProviderError:
    status = error.status_code if isinstance(error, ai.ModelHTTPError) else 0
    failure, meaning = _meaning(error, status)
    if error.in_stream and failure in (Failure.THROTTLED, Failure.UNAVAILABLE):
        failure = Failure.UNKNOWN_OUTCOME
    message = f"{meaning}{f' (HTTP {status})' if status else ''}: {_words(error)}"
    return ProviderError(failure, message, _retry_after(error))


def _meaning(error: ai.ModelAPIError, status: int) -> tuple[Failure, str]:
    body = str(error.body) if status in (400, 429) else ""
    if isinstance(error, ai.ModelQuotaExceededError) or status == 402 or _exhausted(body):
        return Failure.FATAL, "The provider's quota or credit is used up"
    if isinstance(error, ai.ModelAuthenticationError) or status == 401 or _BAD_KEY.search(body):
        return Failure.FATAL, "The provider refused the key"
    if isinstance(error, ai.ModelNotFoundError) or status in (404, 405):
        return Failure.FATAL, "The provider knows no such model or address"
    if isinstance(error, ai.ModelRateLimitError) or status == 429:
        return Failure.THROTTLED, "The provider's rate limit was reached"
    if isinstance(error, ai.ModelContextWindowExceededError):
        return Failure.REJECTED, "The request is too long for the model"
    if isinstance(error, ai.ModelUnavailableError) or status >= 500 or status in (408, 409):
        return Failure.UNAVAILABLE, "The provider is unavailable"
    if isinstance(error, ai.ModelRequestRejectedError) or status >= 400:
        return Failure.REJECTED, "The provider refused the request"
    return Failure.UNKNOWN_OUTCOME, "The reply could not be read"


def _exhausted(body: str) -> bool:
    """Google words every 429 as an exceeded quota, so only its details tell a daily one."""
    exceeded = "exceeded your current quota" in body and "RESOURCE_EXHAUSTED" not in body
    return exceeded or bool(_EXHAUSTED.search(body))


def _words(error: ai.ModelAPIError) -> str:
    """The provider's own message, without the document around it."""
    body = error.body
    if isinstance(body, dict):
        body = body.get("error", body)
    if isinstance(body, dict):
        body = body.get("message")
    return " ".join(str(body or error.message).split())


def _retry_after(error: ai.ModelAPIError) -> float | None:
    """pydantic-ai reads whole seconds and dates from the header, and leaves these two forms."""
    if error.retry_after is not None:
        return error.retry_after
    if delay := _RETRY_DELAY.search(str(error.body)):
        return float(delay[1])
    header = (getattr(error, "headers", None) or {}).get("retry-after", "")
    return float(header) if _SECONDS.fullmatch(header) else None
