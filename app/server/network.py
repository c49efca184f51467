"""The socket to serve on, and this machine's addresses. Finding them sends nothing."""

import errno
import re
import socket
import subprocess
import sys
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Interface
from pathlib import Path

import psutil

EVERYWHERE = "0.0.0.0"


def gateways_in(routes: str) -> list[IPv4Address]:
    """The routers of the default routes, best first, from /proc/net/route or from `netstat -rn`."""
    linux = re.findall(r"^\S+\s+0{8}\s+([0-9A-F]{8})\s+\S+\s+\d+\s+\d+\s+(\d+)\s+0{8}", routes, re.MULTILINE)
    windows = re.findall(r"^\s*0\.0\.0\.0\s+0\.0\.0\.0\s+([\d.]{7,})\s+\S+\s+(\d+)", routes, re.MULTILINE)
    mac = re.findall(r"^default\s+([\d.]{7,})\s", routes, re.MULTILINE)
    ranked = [(int(cost), IPv4Address(bytes.fromhex(it)[::-1])) for it, cost in linux]
    ranked += [(int(cost), IPv4Address(it)) for it, cost in windows]
    return [it for _, it in sorted(ranked)] + [IPv4Address(it) for it in mac]


def _routes() -> str:
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text(encoding="ascii", errors="replace")
        return subprocess.run(["netstat", "-rn"], capture_output=True, timeout=3).stdout.decode(
            errors="replace"
        )
    return ""


def lan_addresses() -> list[str]:
    """That of the default route comes first: a virtual machine's adapter has none."""
    up, gateways = (
        {name for name, state in psutil.net_if_stats().items() if state.isup},
        gateways_in(_routes()),
    )
    found = {
        IPv4Interface(f"{address.address}/{address.netmask or 32}")
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    }

    def rank(own: IPv4Interface) -> tuple[int, bool, IPv4Address]:
        route = next((place for place, it in enumerate(gateways) if it in own.network), len(gateways))
        return route, not str(own).startswith("192.168."), own.ip

    return [str(it.ip) for it in sorted(found, key=rank) if not (it.ip.is_loopback or it.ip.is_link_local)]


def listen(port: int, *, lan: bool) -> socket.socket:
    return listen_at(EVERYWHERE if lan else "127.0.0.1", port)


def listen_at(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise OSError(f"Port {port} {cause}: choose another with --port.") from error
