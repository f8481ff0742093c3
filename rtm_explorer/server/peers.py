"""Whether the other end of a loopback connection belongs to the account that runs the app.

Any account of a computer can connect to a loopback port. Each system lets an ordinary process find
out something different about the other end, and whatever cannot be found out counts as a no.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Any

import psutil

Endpoint = tuple[IPv4Address | IPv6Address, int]

_READINGS = 3
"""Linux's table can skip a row when it changes while it is read."""
_recent_client = [os.getpid()]


def is_own(client: tuple[str, int], server: tuple[str, int]) -> bool:
    check = {"linux": by_socket_table, "win32": by_owning_process}.get(sys.platform, by_own_sockets)
    try:
        return check(endpoint(*client), endpoint(*server))
    except (OSError, psutil.Error):
        return False


def endpoint(address: str | bytes, port: int) -> Endpoint:
    """An IPv6 socket may name an IPv4 address."""
    parsed = ip_address(address)
    return getattr(parsed, "ipv4_mapped", None) or parsed, port


def by_socket_table(client: Endpoint, server: Endpoint) -> bool:
    """Linux lists each socket with its user.

    Root is let in too: it can read the files anyway, and WSL relays a Windows browser as root.
    """
    port = f":{client[1]:04X}"
    for _ in range(_READINGS):
        for _, local, remote, _, _, _, _, user, _, inode, *_ in _linux_sockets():
            # A socket that its process has closed has no inode, and may be listed as root's.
            is_candidate = local.endswith(port) and inode != "0"
            if is_candidate and (_from_hex(local), _from_hex(remote)) == (client, server):
                return int(user) in (os.geteuid(), 0)
    return False


def by_owning_process(client: Endpoint, server: Endpoint) -> bool:
    """Windows lists each socket with its process, whose user is hidden if it is someone else."""
    return any(
        psutil.Process(socket.pid).username() == psutil.Process().username()
        for socket in psutil.net_connections("tcp")
        if socket.pid and _joins(socket, client, server)
    )


def by_own_sockets(client: Endpoint, server: Endpoint) -> bool:
    """macOS shows only the sockets of one's own processes. The last one found is asked first."""
    for pid in [*_recent_client, *reversed(psutil.pids())]:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.uids().real == os.getuid() and any(
                _joins(socket, client, server) for socket in process.net_connections("tcp")
            ):
                _recent_client[0] = pid
                return True
    return False


def _joins(socket: Any, client: Endpoint, server: Endpoint) -> bool:
    ends = (socket.laddr, socket.raddr)
    return all(ends) and [endpoint(*end) for end in ends] == [client, server]


def _linux_sockets() -> Iterator[list[str]]:
    for table in sorted(Path("/proc/net").glob("tcp*")):
        yield from map(str.split, table.read_text().splitlines()[1:])


def _from_hex(text: str) -> Endpoint:
    """The address is written as 32-bit words in the machine's byte order."""
    address, port = text.split(":")
    words = (int(address[start : start + 8], 16) for start in range(0, len(address), 8))
    return endpoint(b"".join(word.to_bytes(4, sys.byteorder) for word in words), int(port, 16))
