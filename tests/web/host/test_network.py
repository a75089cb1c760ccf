"""Which of this computer's addresses the QR code names. The routing tables are text; no socket is opened."""

from ipaddress import IPv4Interface

import pytest

from web.host.gateways import parse_gateways
from web.host.network import rank_addresses

WIFI, CABLE, VIRTUALBOX, DOCKER, VPN = (
    "192.168.178.20",
    "172.20.0.5",
    "192.168.56.1",
    "172.17.0.1",
    "10.8.0.2",
)
OWN = [
    IPv4Interface(f"{address}/24")
    for address in (DOCKER, "127.0.0.1", VPN, WIFI, "169.254.3.4", CABLE, VIRTUALBOX)
]
LINUX = """\
Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
tun0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
tun0\t00000000\t00000000\t0001\t0\t0\t50\t00000000\t0\t0\t0
eth0\t00000000\t010014AC\t0003\t0\t0\t1000\t00000000\t0\t0\t0
wlan0\t00000000\t01B2A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0
docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0
"""
MACOS = """\
Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                utun4
default            192.168.178.1      UGScIg                en0
default            172.20.0.1         UGScIg                en5
127                127.0.0.1          UCS                   lo0
default            fe80::1%en0        UGcg                  en0
"""
WINDOWS = """\
Aktive Routen:\r
     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik\r
          0.0.0.0          0.0.0.0       172.20.0.1       172.20.0.5    281\r
          0.0.0.0          0.0.0.0    192.168.178.1   192.168.178.20     35\r
          0.0.0.0        128.0.0.0         10.8.0.1         10.8.0.2      3\r
     192.168.56.0    255.255.255.0   Auf Verbindung     192.168.56.1    281\r
"""


@pytest.mark.parametrize("table", [LINUX, MACOS, WINDOWS], ids=["Linux", "macOS", "Windows"])
def test_the_default_routes_come_first_and_the_others_are_offered(table):
    assert rank_addresses(OWN, parse_gateways(table)) == [WIFI, CABLE, VIRTUALBOX, VPN, DOCKER]


def test_without_a_router_the_ranges_of_home_networks_come_first():
    assert rank_addresses(OWN, parse_gateways("")) == [VIRTUALBOX, WIFI, VPN, DOCKER, CABLE]
