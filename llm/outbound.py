"""The one HTTP client for addresses that users or models supply."""

import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial

import aiohttp
import httpx2
from aiohttp.abc import AbstractResolver, ResolveResult

from rules.addresses import why_barred, why_url_barred

MAX_RESPONSE_BYTES = 256 * 2**20
_CONNECT_SECONDS = 15
# Below the five seconds after which common servers drop an idle connection, so that no request
# is lost in a connection that is just closing.
_KEEP_ALIVE_SECONDS = 4

_why_url_barred = lru_cache(maxsize=1024)(why_url_barred)


class BarredAddress(httpx2.ConnectError):
    """Nothing was sent. The message says why, and is safe to show."""


def client(
    private_network: bool,
    *,
    timeout: float = 30,
    follow_redirects: bool = False,
    max_bytes: int = MAX_RESPONSE_BYTES,
) -> httpx2.AsyncClient:
    """A client for one event loop that checks every address it connects to, redirects included.

    `timeout` bounds each wait for data, and `max_bytes` the response after decompression.
    `httpx2.ConnectError` means that nothing was sent. Proxy variables have no effect.
    """
    return httpx2.AsyncClient(
        transport=_Transport(private_network, max_bytes),
        timeout=timeout,
        follow_redirects=follow_redirects,
        max_redirects=5,
        trust_env=False,
    )


class GuardedResolver(AbstractResolver):
    """Refuses a name if any of its addresses is barred."""

    def __init__(self, resolver: AbstractResolver, private_network: bool) -> None:
        self._resolver = resolver
        self._private_network = private_network

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        results = await self._resolver.resolve(host, port, family)
        for result in results:
            _refuse(why_barred(result["host"], self._private_network))
        return results

    async def close(self) -> None:
        await self._resolver.close()


def guarded_socket(private_network: bool, target: aiohttp.AddrInfoType) -> socket.socket:
    """The last check. It also sees hosts that aiohttp takes for numbers and never resolves."""
    family, kind, protocol, _, address = target
    _refuse(why_barred(str(address[0]), private_network))
    return socket.socket(family, kind, protocol)


def _refuse(reason: str | None) -> None:
    if reason:
        raise BarredAddress(reason)


class _Transport(httpx2.AsyncBaseTransport):
    """Sends through aiohttp, whose pool stays fast with hundreds of connections."""

    def __init__(self, private_network: bool, max_bytes: int) -> None:
        self._private_network = private_network
        self._max_bytes = max_bytes
        self._session: aiohttp.ClientSession | None = None

    def _open(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0,
            keepalive_timeout=_KEEP_ALIVE_SECONDS,
            resolver=GuardedResolver(aiohttp.ThreadedResolver(), self._private_network),
            socket_factory=partial(guarded_socket, self._private_network),
        )
        return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        url = str(request.url)
        _refuse(_why_url_barred(url, self._private_network))
        self._session = self._session or self._open()
        wait = request.extensions.get("timeout", {}).get("read")
        with _as_httpx_errors():
            response = await self._session.request(
                request.method,
                url,
                headers=[h for h in request.headers.multi_items() if h[0] != "transfer-encoding"],
                data=await request.aread() or None,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(connect=_CONNECT_SECONDS, sock_read=wait),
            )
        headers = [h for h in response.raw_headers if h[0].lower() != b"content-encoding"]
        body = _Body(response, self._max_bytes)
        return httpx2.Response(response.status, headers=headers, stream=body)

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()


class _Body(httpx2.AsyncByteStream):
    def __init__(self, response: aiohttp.ClientResponse, max_bytes: int) -> None:
        self._response = response
        self._max_bytes = max_bytes

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        with _as_httpx_errors():
            async for chunk in self._response.content.iter_any():
                size += len(chunk)
                if size > self._max_bytes:
                    raise httpx2.ReadError(f"The response is over {self._max_bytes:,} bytes.")
                yield chunk

    async def aclose(self) -> None:
        self._response.release()


@contextmanager
def _as_httpx_errors() -> Iterator[None]:
    unsent = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL)
    try:
        yield
    except unsent as error:
        raise httpx2.ConnectError(str(error)) from error
    except TimeoutError as error:
        raise httpx2.ReadTimeout("The server sent nothing in time.") from error
    except aiohttp.ClientError as error:
        raise httpx2.ReadError(str(error)) from error
