"""The socket to serve on, and this machine's addresses. Finding them sends nothing."""

import errno
import socket
from ipaddress import ip_address

import psutil


def lan_addresses() -> list[str]:
    """The likeliest to be the home Wi-Fi comes first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = {
        ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    }
    usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10."), ip))


def listen(port: int, *, lan: bool) -> socket.socket:
    try:
        return socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else "cannot be opened"
        raise OSError(f"Port {port} {cause}: choose another with --port.") from error
