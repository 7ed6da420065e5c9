"""Which addresses Redraft may connect to."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

_METADATA = (
    ip_network("100.100.100.200/32"),  # Alibaba Cloud
    ip_network("168.63.129.16/32"),  # Azure
    ip_network("192.0.0.192/32"),  # Oracle Cloud
    ip_network("fd00:ec2::/32"),  # AWS
    ip_network("fd20:ce::254/128"),  # Google Cloud
    ip_network("fd00:c1::a9fe:a9fe/128"),  # Oracle Cloud
    ip_network("fd00:42::42/128"),  # Scaleway
    ip_network("fd00:a9fe:a9fe::1/128"),  # Akamai
)
_ENDING_IN_IPV4 = (
    ip_network("::ffff:0:0/96"),  # mapped
    ip_network("::ffff:0:0:0/96"),  # translated
    ip_network("::/96"),  # compatible
    ip_network("64:ff9b::/96"),  # NAT64
    ip_network("64:ff9b:1::/96"),  # NAT64 within one network
)


def why_barred(address: str, private_network: bool) -> str | None:
    """Why an IP address may not be reached, or None if it may."""
    for ip in _destinations(ip_address(address.partition("%")[0])):
        if ip.is_link_local or any(ip in network for network in _METADATA):
            return f"{address} is a link-local or cloud metadata address, which is never allowed."
        if ip.is_multicast or (ip.is_reserved and not ip.is_loopback):
            return f"{address} is not the address of a server."
        site_local = isinstance(ip, IPv6Address) and ip.is_site_local
        if (site_local or not ip.is_global) and not private_network:
            return (
                f"{address} is a loopback or private address, "
                "which only connections that an admin saved may reach."
            )
    return None


def why_url_barred(url: str, private_network: bool) -> str | None:
    """What the URL alone shows to be wrong. A host name is decided when it has been resolved."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return "The address is not a valid URL."
    if parts.scheme not in ("http", "https") or not host or port == 0:
        return "The address must start with http:// or https:// and name a host."
    if "@" in parts.netloc:
        return "The address must not hold a user name or password."
    try:
        return why_barred(host, private_network)
    except ValueError:
        return None


def _destinations(ip: IPv4Address | IPv6Address) -> tuple[IPv4Address | IPv6Address, ...]:
    """Where packets end up, since several IPv6 ranges are ways of writing an IPv4 address."""
    if isinstance(ip, IPv4Address) or ip.is_loopback:
        return (ip,)
    if any(ip in network for network in _ENDING_IN_IPV4):
        return (IPv4Address(ip.packed[-4:]),)
    if ip.sixtofour:
        return (ip.sixtofour,)
    return ip.teredo or (ip,)
