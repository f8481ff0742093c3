"""The address at which others on the network reach this machine."""

import socket

import psutil


def own_address() -> str:
    """Read off the interfaces, with no packet sent. The busiest one is the likeliest."""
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
