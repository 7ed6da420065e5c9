"""What a library's exception means for the caller: retry, give up this request, or stop."""

import re
import time
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx2

from llm.messages import Failure, ProviderError
from llm.outbound import BarredAddress
from rules.values import storable

GIVING_A_KEY = (
    "Set the variable that `api_key_env` names and run `redraft apply` again, "
    "or save the key in the console."
)
_KEY_REFUSED = "The provider refused the key"
_MAX_MESSAGE = 600
_EXHAUSTED = re.compile(r"insufficient_quota|credit balance|usage limits|PerDay|limit: 0\b")
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key not valid|API key expired")
_RETRY_DELAY = re.compile(r"retryDelay['\"]: ['\"](\d+(?:\.\d+)?)s")
_SECONDS = re.compile(r"\d+(\.\d+)?")


class Declined(Exception):
    """A provider's own report of an error."""

    def __init__(
        self, status: int, body: Any, in_stream: bool = False, retry_after: float | None = None
    ) -> None:
        self.status, self.in_stream, self.retry_after = status, in_stream, retry_after
        self.body = body.get("error", body) if isinstance(body, dict) else body

    @classmethod
    def of(cls, response: httpx2.Response) -> Self:
        try:
            body = response.json()
        except ValueError:
            body = response.text
        wait = _seconds(response.headers.get("retry-after", ""))
        return cls(response.status_code, body, retry_after=wait)


def provider_error(error: Exception, api_key: str | None) -> ProviderError:
    """The error to raise in its place, with a short message that is free of the key."""
    found = error if isinstance(error, ProviderError) else _classify(error)
    message = found.message.replace(api_key, "[key]") if api_key else found.message
    if len(message) > _MAX_MESSAGE:
        message = message[:_MAX_MESSAGE] + "…"
    if not message.endswith((".", "!", "?", "…")):
        message += "."
    if message.startswith(_KEY_REFUSED):
        message += f" {GIVING_A_KEY}"
    return ProviderError(found.failure, storable(message), found.retry_after, found.usage)


def _classify(error: Exception) -> ProviderError:
    for cause in _causes(error):
        if isinstance(cause, BarredAddress):
            return ProviderError(Failure.FATAL, str(cause))
        if isinstance(cause, httpx2.ConnectError):
            return ProviderError(Failure.UNAVAILABLE, f"The provider cannot be reached: {cause}")
        if isinstance(cause, httpx2.TransportError):
            return ProviderError(Failure.UNKNOWN_OUTCOME, f"The connection broke: {cause}")
        status = getattr(getattr(cause, "response", None), "status_code", 0)
        if 300 <= (cause.status if isinstance(cause, Declined) else status) < 400:
            message = "The provider redirects elsewhere. Set the base URL to the final address."
            return ProviderError(Failure.FATAL, message)
    if isinstance(error, Declined):
        return _reported(error)
    return _from_library(error)


def _from_library(error: Exception) -> ProviderError:
    from pydantic_ai import exceptions as ai

    if isinstance(error, ai.UserError):
        return ProviderError(Failure.REJECTED, f"The model cannot take this request: {error}")
    if not isinstance(error, ai.ModelAPIError):
        return ProviderError(Failure.UNKNOWN_OUTCOME, f"The reply could not be read: {error}")
    usual_statuses = {
        ai.ModelQuotaExceededError: 402,
        ai.ModelAuthenticationError: 401,
        ai.ModelNotFoundError: 404,
        ai.ModelRateLimitError: 429,
        ai.ModelContextWindowExceededError: 413,
        ai.ModelUnavailableError: 503,
        ai.ModelRequestRejectedError: 400,
    }
    status = error.status_code if isinstance(error, ai.ModelHTTPError) else 0
    like = next((code for kind, code in usual_statuses.items() if isinstance(error, kind)), status)
    header = (getattr(error, "headers", None) or {}).get("retry-after", "")
    wait = _seconds(header) if error.retry_after is None else error.retry_after
    return _reported(Declined(status, error.body or error.message, error.in_stream, wait), like)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _reported(error: Declined, like: int = 0) -> ProviderError:
    """`like` is the status that usually stands for what the provider meant."""
    status = error.status
    failure, meaning = _meaning(status, like or status, str(error.body))
    if error.in_stream and failure in (Failure.THROTTLED, Failure.UNAVAILABLE):
        failure = Failure.UNKNOWN_OUTCOME
    message = f"{meaning}{f' (HTTP {status})' if status else ''}: {_words(error.body)}"
    delay = _RETRY_DELAY.search(str(error.body))
    wait = float(delay[1]) if delay and error.retry_after is None else error.retry_after
    return ProviderError(failure, message, wait)


def _meaning(status: int, like: int, body: str) -> tuple[Failure, str]:
    body, statuses = body if status in (400, 429) else "", {status, like}
    if 402 in statuses or _exhausted(body):
        return Failure.FATAL, "The provider's quota or credit is used up"
    if 401 in statuses or like == 403 or _BAD_KEY.search(body):
        return Failure.FATAL, _KEY_REFUSED
    if statuses & {404, 405}:
        return Failure.FATAL, "The provider knows no such model or address"
    if 429 in statuses:
        return Failure.THROTTLED, "The provider's rate limit was reached"
    if like == 413 or "context_length_exceeded" in body:
        return Failure.REJECTED, "The request is too long for the model"
    if max(statuses) >= 500 or status in (408, 409):
        return Failure.UNAVAILABLE, "The provider is unavailable"
    if max(statuses) >= 400:
        return Failure.REJECTED, "The provider refused the request"
    return Failure.UNKNOWN_OUTCOME, "The reply could not be read"


def _exhausted(body: str) -> bool:
    """Google words every 429 as an exceeded quota, so only its details tell a daily one."""
    exceeded = "exceeded your current quota" in body and "RESOURCE_EXHAUSTED" not in body
    return exceeded or bool(_EXHAUSTED.search(body))


def _words(body: Any) -> str:
    """The provider's own message, without the document around it."""
    if isinstance(body, dict):
        body = body.get("error", body)
    if isinstance(body, dict):
        body = body.get("message") or body
    return " ".join(str(body).split())


def _seconds(retry_after: str) -> float | None:
    if _SECONDS.fullmatch(retry_after):
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
