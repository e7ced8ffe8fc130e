"""Which web address a phone in the class can reach, found without touching the network."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil

_EVERYWHERE = {None, "", "0.0.0.0", "::"}
# Containers, virtual machines and VPNs: their addresses seldom reach the next desk.
_VIRTUAL = ("docker", "br-", "bridge", "veth", "vir", "vm", "vbox", "tun", "utun", "wg", "tail")


def phone_urls(browser_url: str, listening_on: str | None) -> list[str]:
    """The page's addresses for phones, likeliest first; none if only this computer can reach it.

    ``browser_url`` is the page in the instructor's browser; ``listening_on`` is the server's host.

    >>> phone_urls("https://coins.example.org/classroom", "localhost")
    ['https://coins.example.org/classroom']
    >>> phone_urls("http://localhost:8501/classroom", "localhost")
    []
    """
    url = urlsplit(browser_url)
    if not _is_this_computer(url.hostname or "localhost"):
        return [browser_url]
    if listening_on not in _EVERYWHERE:
        return []
    port = f":{url.port}" if url.port else ""
    return [url._replace(netloc=host + port).geturl() for host in _own_addresses()]


def _is_this_computer(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.split(".")[-1] == "localhost"
    return address.is_loopback or address.is_unspecified


def _own_addresses() -> list[str]:
    working = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in working and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: pair[0])
    return [str(host) for _, host in found if not (host.is_loopback or host.is_link_local)]


def join_link(page_url: str, code: str) -> str:
    return f"{page_url}?room={code}"
