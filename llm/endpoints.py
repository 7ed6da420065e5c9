"""The signed request to an agent in the user's own code."""

import asyncio
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

MAX_REPLY_BYTES = 16 * 2**20


@dataclass(frozen=True, slots=True)
class EndpointAddress:
    name: str
    url: str = field(repr=False)
    secret: str | None = field(repr=False)
    private_network: bool
    timeout: float
    honours_isolation: bool


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: bytes
    retry_after: float | None


class NotSent(Exception):
    """The endpoint could not be reached, so the app did nothing."""


class NoReply(Exception):
    """The app may have acted on the request."""


def signer(secret: str) -> Any:
    """A secret in the Standard Webhooks form is decoded. Any other is used as its bytes."""
    from standardwebhooks import Webhook

    return Webhook(secret if secret.startswith("whsec_") else secret.encode())


async def post(address: EndpointAddress, request_id: str, document: dict[str, Any]) -> Response:
    """Send once, and follow no redirect."""
    import httpx2

    from llm import outbound

    body = json.dumps(document).encode()
    headers = _headers(address.secret or "", request_id, body)
    http = outbound.client(
        address.private_network, timeout=address.timeout, max_bytes=MAX_REPLY_BYTES
    )
    try:
        async with asyncio.timeout(address.timeout), http:
            response = await http.post(address.url, content=body, headers=headers)
    except httpx2.ConnectError as error:
        raise NotSent(str(error)) from None
    except (TimeoutError, httpx2.TimeoutException):
        raise NoReply(f"It did not answer within {address.timeout:g} seconds.") from None
    except httpx2.HTTPError:
        raise NoReply("Its reply broke off, or is too large.") from None
    wait = response.headers.get("retry-after", "")
    return Response(
        response.status_code, response.content, float(wait) if wait.isdecimal() else None
    )


def _headers(secret: str, request_id: str, body: bytes) -> dict[str, str]:
    moment = datetime.now(UTC)
    return {
        "content-type": "application/json",
        "webhook-id": request_id,
        "webhook-timestamp": str(int(moment.timestamp())),
        "webhook-signature": signer(secret).sign(request_id, moment, body),
    }
