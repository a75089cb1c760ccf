"""The routers that this computer's default routes lead to, read from its routing table.

The address of a connected UDP socket would not do: while a VPN is on it is the tunnel's, which phones cannot
reach.
"""

import re
import subprocess
import sys
from ipaddress import IPv4Address
from pathlib import Path

LINUX_TABLE = Path("/proc/net/route")  # many Linux systems have no netstat
LINUX_ROUTE = re.compile(r"^\S+\s+0{8}\s+(?!0{8})([0-9A-F]{8})(?:\s+\S+){3}\s+(\d+)\s+0{8}\s", re.MULTILINE)
# macOS lists the preferred route first. Windows ends each with a cost. Neither translates these lines.
NETSTAT_ROUTE = re.compile(
    r"^\s*(?:default|0\.0\.0\.0\s+0\.0\.0\.0)\s+(\d+(?:\.\d+){3})(?: +[\d.]+ +(\d+))?", re.MULTILINE
)
TIMEOUT = 5  # seconds


def default_gateways() -> list[IPv4Address]:
    """The preferred first. A VPN's tunnel mostly has no gateway, and so does not displace the home's."""
    try:
        if sys.platform == "linux":
            table = LINUX_TABLE.read_bytes()
        else:
            table = subprocess.run(["netstat", "-rn"], capture_output=True, timeout=TIMEOUT).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []  # the addresses are then offered in the order of a guess
    return parse_gateways(table.decode("ascii", "replace"))


def parse_gateways(table: str) -> list[IPv4Address]:
    routes = [
        (IPv4Address(int(gateway, 16).to_bytes(4, sys.byteorder)), cost)
        for gateway, cost in LINUX_ROUTE.findall(table)
    ]
    routes += [(IPv4Address(gateway), cost or sys.maxsize) for gateway, cost in NETSTAT_ROUTE.findall(table)]
    return [gateway for gateway, _ in sorted(routes, key=lambda route: int(route[1]))]
