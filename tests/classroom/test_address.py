"""The address on the projector, for a made-up laptop."""

import socket
from types import SimpleNamespace

import psutil
import pytest
import segno

from fakecoin.classroom.address import phone_urls
from fakecoin.report.classroom import invitation

LOCAL = "http://localhost:8501/classroom"


@pytest.fixture(autouse=True)
def interfaces(monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "10.0.0.9",
        "eth1": "169.254.3.4",
        "wlan0": "192.168.1.23",
    }
    listed = {
        name: [
            SimpleNamespace(family=socket.AF_INET6, address="fe80::1"),
            SimpleNamespace(family=socket.AF_INET, address=address),
        ]
        for name, address in addresses.items()
    }
    unplugged = "eth0"
    status = {name: SimpleNamespace(isup=name != unplugged) for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: status)
    return listed


@pytest.mark.parametrize("listening_on", ["0.0.0.0", "::", None])
@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"])
def test_a_server_open_to_the_network_offers_its_wifi_address_first(host, listening_on):
    assert phone_urls(f"http://{host}:8501/classroom", listening_on) == [
        "http://192.168.1.23:8501/classroom",
        "http://172.17.0.1:8501/classroom",
    ]


@pytest.mark.parametrize("listening_on", ["localhost", "127.0.0.1", "::1"])
def test_a_server_on_localhost_has_no_address_for_phones(listening_on):
    assert phone_urls(LOCAL, listening_on) == []


def test_a_laptop_on_no_network_has_none_either(interfaces):
    del interfaces["wlan0"], interfaces["docker0"]
    assert phone_urls(LOCAL, "0.0.0.0") == []


@pytest.mark.parametrize(
    "url", ["https://example.org/coins/classroom", "http://10.1.2.3:81/classroom"]
)
def test_behind_a_proxy_phones_use_the_instructors_address(url):
    assert phone_urls(url, "localhost") == [url]


def test_the_qr_code_leads_straight_into_the_room():
    shown = invitation(phone_urls(LOCAL, "0.0.0.0")[0], "BCDFGH")
    qr = segno.make_qr("http://192.168.1.23:8501/classroom?room=BCDFGH", error="m")
    assert qr.svg_data_uri(scale=8, light="white") in shown.unescape()
    assert "go to http://192.168.1.23:8501/classroom and" in shown.striptags()
