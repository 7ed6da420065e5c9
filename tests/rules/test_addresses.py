from ipaddress import IPv4Address, IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.addresses import why_barred, why_url_barred

NEVER = [
    *("169.254.169.254", "169.254.170.2", "fe80::1", "fe80::1%eth0", "100.100.100.200"),
    *("168.63.129.16", "fd00:ec2::254", "224.0.0.1", "ff02::1", "255.255.255.255"),
    "2001:0:4136:e378:8000:63bf:5601:5601",
]
PRIVATE = [
    *("127.0.0.1", "::1", "0.0.0.0", "::", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
    *("100.64.0.1", "fd12::1", "fec0::1"),
]


def spellings(ip):
    prefixes = ("::ffff:", "::ffff:0:", "64:ff9b::", "64:ff9b:1::")
    sixtofour = IPv6Address(0x2002 << 112 | int(IPv4Address(ip)) << 80)
    return [*(f"{prefix}{ip}" for prefix in prefixes), str(sixtofour)]


@pytest.mark.parametrize("address", NEVER)
def test_some_addresses_are_barred_for_everyone(address):
    assert why_barred(address, private_network=True)


@pytest.mark.parametrize("address", PRIVATE)
def test_private_addresses_need_permission(address):
    assert why_barred(address, private_network=False)
    assert why_barred(address, private_network=True) is None


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:4700::1111"])
def test_public_addresses_are_open(address):
    assert why_barred(address, private_network=False) is None


@given(
    st.sampled_from(["169.254.0.0/16", "127.0.0.0/8", "10.0.0.0/8", "0.0.0.0/0"]).flatmap(
        lambda network: st.ip_addresses(network=network)
    ),
    st.booleans(),
)
def test_an_ipv4_address_inside_ipv6_is_decided_like_itself(ip, private_network):
    barred = bool(why_barred(str(ip), private_network))
    assert {bool(why_barred(form, private_network)) for form in spellings(ip)} == {barred}


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "example.com/v1",
            "file:///etc/passwd",
            "ftp://example.com",
            "http://",
            "http://[::1",
        ),
        *("http://example.com:port", "https://me:secret@example.com", "https://me@example.com"),
        *("http://169.254.169.254/", "http://[::ffff:a9fe:a9fe]/"),
    ],
)
def test_urls_that_are_barred_on_sight(url):
    reason = why_url_barred(url, private_network=True)
    assert reason
    assert "secret" not in reason


def test_a_host_name_waits_for_its_resolution_and_a_number_does_not():
    assert why_url_barred("https://example.com:8443/a@b", private_network=False) is None
    assert why_url_barred("http://127.0.0.1:11434/v1", private_network=False)
