"""This computer on the home network."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Interface, IPv4Network

import ifaddr

from web.host.gateways import default_gateways
from web.host.pairing import Pairing

# Home routers hand these out; the other private ranges are more often a VPN's or a container's.
LIKELIEST = (IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"))


@dataclass(slots=True)
class Lan:
    pairing: Pairing
    addresses: list[str]  # the likeliest first
    port: int
    joined: int = 0  # how often a device has paired since phones were allowed

    @property
    def urls(self) -> list[str]:
        return [f"https://{address}:{self.port}" for address in self.addresses or ["127.0.0.1"]]

    @property
    def invitations(self) -> list[str]:
        """What the QR code says, for each address."""
        return [f"{url}/pair?token={self.pairing.token}" for url in self.urls]


def own_addresses() -> list[str]:
    found = {
        IPv4Interface((one.ip, one.network_prefix))
        for adapter in ifaddr.get_adapters()
        for one in adapter.ips
        if isinstance(one.ip, str)
    }
    return rank_addresses(found, default_gateways())


def rank_addresses(own: Iterable[IPv4Interface], gateways: Sequence[IPv4Address]) -> list[str]:
    """Those on a router's network come first, because the phones are there. Virtual networks have none."""

    def rank(one: IPv4Interface) -> tuple[list[bool], list[bool], int]:
        return (
            [gateway not in one.network for gateway in gateways],
            [one.ip not in network for network in LIKELIEST],
            int(one.ip),
        )

    usable = (one for one in own if not (one.ip.is_loopback or one.ip.is_link_local))
    return [str(one.ip) for one in sorted(usable, key=rank)]
