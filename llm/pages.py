"""Reads a web page whose address a model chose."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from rules.documents.html import html_text

if TYPE_CHECKING:
    import httpx2

MAX_PAGE_BYTES = 5 * 2**20
TIMEOUT_SECONDS = 30
_TEXT_TYPES = ("text/", "application/json", "application/xml", "application/xhtml")


class PageFailure(Exception):
    """The message is for the model."""


async def fetch(url: str, allows: Callable[[str], bool]) -> str:
    """The page's text. Each host, on redirects too, must be allowed, and none is ever private."""
    import httpx2

    from llm import outbound

    async def require_allowed(request: httpx2.Request) -> None:
        if request.url.userinfo or not allows(request.url.host):
            raise PageFailure(f"'{request.url.host}' is not on an allowed domain.")

    http = outbound.client(False, follow_redirects=True, max_bytes=MAX_PAGE_BYTES)
    http.event_hooks["request"].append(require_allowed)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS), http:
            response = await http.get(url)
    except TimeoutError:
        raise PageFailure(f"It took over {TIMEOUT_SECONDS} seconds.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise PageFailure(str(error)) from None
    return await asyncio.to_thread(_text_of, response)


def _text_of(response: "httpx2.Response") -> str:
    kind = response.headers.get("content-type", "text/plain").lower()
    if not response.is_success:
        raise PageFailure(f"The server answered HTTP {response.status_code}.")
    if not kind.startswith(_TEXT_TYPES):
        raise PageFailure("It is neither text nor HTML.")
    return html_text(response.text) if "html" in kind else response.text
