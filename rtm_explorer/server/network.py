"""This machine's names and addresses."""

import ipaddress
import socket

import psutil


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def is_this_machine(name: str) -> bool:
    """A number is always safe: another site can point only a name of its own at this machine."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        own = socket.gethostname().lower()
        return name in ("localhost", own, f"{own}.local")
    return True


def own_address() -> str:
    """Where others reach this machine: its busiest interface. No packet is sent to find out."""
    traffic = psutil.net_io_counters(pernic=True)
    states = psutil.net_if_stats()
    addresses = [
        (traffic[name].bytes_recv if name in traffic else 0, entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
        if name in states and states[name].isup
    ]
    return max(addresses)[1] if addresses else socket.gethostname()
