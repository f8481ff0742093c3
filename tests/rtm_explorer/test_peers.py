"""Real loopback connections to a socket of the test's own. Linux can run every system's check."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from benchmarks.driving.driver import Server
from rtm_explorer.server import peers

NOBODY = 65534
CHECKS = [peers.by_socket_table, peers.by_owning_process, peers.by_own_sockets]
ADDRESSES = [("127.0.0.1", "127.0.0.1"), ("127.0.0.1", "::ffff:127.0.0.1"), ("::1", "::1")]
CLIENT = """
import encodings.idna, os, socket, sys
os.setuid(int(sys.argv[1]))
with socket.create_connection((sys.argv[2], int(sys.argv[3]))) as connection:
    connection.sendall(b"GET / HTTP/1.0\\r\\nHost: localhost\\r\\n\\r\\n")
    print(connection.makefile().read())
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It runs Linux's check too.")
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.getuid() != 0, reason="Only root can act as a second account."
)


def client(user, address, port):
    command = [sys.executable, "-c", CLIENT, str(user), address, str(port)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@contextmanager
def connection_from(user, listening, connecting):
    family = socket.AF_INET6 if ":" in listening else socket.AF_INET
    try:
        server = socket.create_server((listening, 0), family=family)
    except OSError:
        pytest.skip("This machine has no IPv6.")
    server.settimeout(60)
    with server, client(user, connecting, server.getsockname()[1]) as process:
        accepted, other_end = server.accept()
        with accepted:
            accepted.recv(1000)
            yield (
                process,
                (peers.endpoint(*other_end[:2]), peers.endpoint(*server.getsockname()[:2])),
            )


@pytest.mark.parametrize("addresses", ADDRESSES)
def test_ones_own_account_is_recognised(addresses):
    with connection_from(os.getuid(), *addresses) as (_, ends):
        assert [check(*ends) for check in CHECKS] == [True] * 3


@needs_root
@pytest.mark.parametrize("addresses", ADDRESSES)
def test_another_account_is_not_even_once_it_has_hung_up(addresses):
    with connection_from(NOBODY, *addresses) as (process, ends):
        assert [check(*ends) for check in CHECKS] == [False] * 3
        process.kill()
        process.wait()
        assert [check(*ends) for check in CHECKS] == [False] * 3


@needs_root
def test_the_app_refuses_another_account_by_default(tmp_path):
    with Server(tmp_path) as server:
        own, other = (client(u, "127.0.0.1", server.port).communicate()[0] for u in (0, NOBODY))
    assert own.startswith("HTTP/1.1 200")
    assert other.startswith("HTTP/1.1 403")
    assert "private to the account" in other
