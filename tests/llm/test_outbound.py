import asyncio
import socket

import httpx2
import pytest

from llm import outbound
from tests.scripted.server import Fail, Raw


class StandInResolver:
    def __init__(self, *addresses):
        self.results = [{"host": address} for address in addresses]

    async def resolve(self, host, port, family):
        return self.results


def resolve(*addresses, private_network=False):
    resolver = outbound.GuardedResolver(StandInResolver(*addresses), private_network)
    return [result["host"] for result in asyncio.run(resolver.resolve("name.invalid"))]


def post(url, **options):
    async def send():
        async with outbound.client(private_network=True, **options) as client:
            return await client.post(url, json={})

    return asyncio.run(send())


def test_a_name_with_public_addresses_resolves():
    assert resolve("93.184.216.34") == ["93.184.216.34"]


def test_one_barred_address_among_others_bars_the_name():
    with pytest.raises(outbound.BarredAddress, match="link-local"):
        resolve("93.184.216.34", "169.254.169.254", private_network=True)


def test_a_name_with_a_private_address_needs_permission():
    assert resolve("10.0.0.5", private_network=True) == ["10.0.0.5"]
    with pytest.raises(outbound.BarredAddress, match="private"):
        resolve("10.0.0.5")


def test_no_socket_is_made_for_a_barred_address():
    target = (socket.AF_INET, socket.SOCK_STREAM, 0, "", ("169.254.169.254", 80))
    with pytest.raises(outbound.BarredAddress):
        outbound.guarded_socket(True, target)


def test_a_redirect_is_checked_like_the_first_address(model_server):
    with_password = model_server.url.replace("//", "//me:secret@")
    model_server.script = lambda body: Fail(307, headers={"Location": with_password})
    with pytest.raises(outbound.BarredAddress):
        post(model_server.url, follow_redirects=True)
    assert len(model_server.requests) == 1


def test_a_response_over_the_limit_is_refused(model_server):
    model_server.script = lambda body: Raw("x" * 101)
    assert post(model_server.url, max_bytes=101).text == "x" * 101
    with pytest.raises(httpx2.ReadError, match="over 100 bytes"):
        post(model_server.url, max_bytes=100)
