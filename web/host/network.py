"""This computer on the home network."""

import ipaddress
import ssl
from dataclasses import dataclass
from pathlib import Path
from socket import socket
from typing import Any

import ifaddr
from cheroot.ssl.builtin import BuiltinSSLAdapter

from web.host.pairing import Pairing

# Home routers hand these out; the other private ranges are more often a VPN's or a container's.
LIKELIEST = (ipaddress.ip_network("192.168.0.0/16"), ipaddress.ip_network("10.0.0.0/8"))


@dataclass(slots=True)
class Lan:
    pairing: Pairing
    addresses: list[str]  # the likeliest first
    port: int

    @property
    def urls(self) -> list[str]:
        return [f"https://{address}:{self.port}" for address in self.addresses or ["127.0.0.1"]]

    @property
    def invitation(self) -> str:
        """What the QR code says."""
        return f"{self.urls[0]}/pair?token={self.pairing.token}"


def own_addresses() -> list[str]:
    found = {
        ipaddress.ip_address(one.ip)
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str)
    }
    usable = (address for address in found if not (address.is_loopback or address.is_link_local))
    return list(map(str, sorted(usable, key=lambda one: ([one not in net for net in LIKELIEST], int(one)))))


class PatientTls(BuiltinSSLAdapter):
    """Shakes hands in the worker's thread. In the accepting one, a silent client would hold up all others."""

    def __init__(self, certificate: Path) -> None:
        super().__init__(str(certificate), str(certificate))
        self.context.minimum_version = ssl.TLSVersion.TLSv1_2

    def wrap(self, sock: socket) -> tuple[socket, dict[str, Any]]:
        wrapped = self.context.wrap_socket(sock, server_side=True, do_handshake_on_connect=False)
        return wrapped, {"wsgi.url_scheme": "https", "HTTPS": "on"}
