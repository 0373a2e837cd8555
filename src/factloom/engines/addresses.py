"""Keeps a search result from leading to a machine on the user's own network."""

from ipaddress import IPv6Address, ip_address, ip_network
from socket import SOCK_STREAM, getaddrinfo

_NAT64 = ip_network("64:ff9b::/96")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):  # it may only wrap an address of IPv4
        translated = ip_address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast and not address.is_reserved


def public_address(host: str) -> str | None:
    """One to connect to, if all of the host's are public. A second look-up could give another."""
    addresses = [str(found[4][0]) for found in getaddrinfo(host, None, type=SOCK_STREAM)]
    return addresses[0] if addresses and all(map(is_public, addresses)) else None
