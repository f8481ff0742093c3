"""The gate around a mock app, called directly with no socket."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from rtm_explorer.server import peers
from rtm_explorer.server.gate import COOKIE, OWNER_HEADER, Gate

CLASSROOM = ("class.example",)


@pytest.fixture(autouse=True)
def own_ports(monkeypatch):
    """The ports from which the app's own account connects."""
    ports = {1}
    monkeypatch.setattr(peers, "is_own", lambda client, server: client[1] in ports)
    return ports


async def tell_owner(scope, receive, send):
    scope["owners"].append(Headers(scope=scope).getlist(OWNER_HEADER))
    await PlainTextResponse("")(scope, receive, send)


def request(hosts, kind="http", client="127.0.0.1", gate=None, query="", **headers):
    """The owner that the app was told, or None if it was not reached; and the response headers."""
    owners, sent = [], []

    async def send(message):
        sent.append(message)

    pairs = {"host": "localhost:8501", **{k.replace("_", "-"): v for k, v in headers.items()}}
    raw = [(name.encode(), value.encode()) for name, value in pairs.items()]
    scope = {"type": kind, "scheme": "http", "headers": raw, "query_string": query.encode()}
    client = (client, 1) if isinstance(client, str) else client
    scope |= {"client": client, "server": ("127.0.0.1", 8501), "owners": owners}
    gate = gate or Gate(tell_owner, lambda: hosts)
    with ThreadPoolExecutor(1) as other_thread:  # Playwright may have a loop running on this one.
        other_thread.submit(asyncio.run, gate(scope, None, send)).result()
    return owners[0] if owners else None, Headers(raw=sent[0].get("headers", []))


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:8501", "[::1]:8501"])
def test_this_machines_user_is_let_in(host):
    assert request(None, host=host, origin=f"http://{host}")[0] == ["local"]


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    "foreign",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "["},
        {"origin": "http://other.example"},
        {"origin": "http://localhost:9"},
        {"x_forwarded_for": "192.0.2.1"},
        {"client": "192.0.2.1"},
        {"client": ("127.0.0.1", 2)},
        {"client": ("127.0.0.1", 2), "query": "rtm_key=é", "cookie": "rtm_key_8501="},
    ],
)
def test_everyone_else_is_refused(kind, foreign):
    assert request(None, kind, **foreign)[0] is None


def test_a_connection_is_checked_once_and_its_port_is_not_trusted_after_it(own_ports):
    gate, connection = Gate(tell_owner, lambda: None), ("127.0.0.1", 1)
    assert request(None, client=connection, gate=gate)[0]
    own_ports.clear()
    assert request(None, client=connection, gate=gate)[0]
    assert request(None, client=tuple(list(connection)), gate=gate)[0] is None  # noqa: C414


def test_an_owner_who_is_not_recognised_gets_in_by_the_address_in_the_terminal(capsys):
    stranger = {"client": ("127.0.0.1", 2), "gate": Gate(tell_owner, lambda: None)}
    assert request(None, **stranger)[0] is None
    [query] = re.findall(r"http://localhost:8501/\?(\S+)", capsys.readouterr().err)
    response = request(None, query=query, **stranger)[1]
    assert response["location"] == "/"
    cookie = response["set-cookie"].split("; ")[0]
    assert request(None, "websocket", cookie=cookie, **stranger)[0] == ["local"]


def test_a_classroom_answers_to_its_own_names_alone():
    assert request(CLASSROOM, host="class.example")[0]
    assert request(CLASSROOM, host="192.0.2.1:8501", client="192.0.2.2")[0]
    assert request(CLASSROOM, host="other.example")[0] is None


def test_a_visitor_is_known_by_a_cookie_and_nothing_else():
    first, response = request(CLASSROOM)
    cookie, *flags = response["set-cookie"].split("; ")
    assert "HttpOnly" in flags
    assert request(CLASSROOM, "websocket", cookie=cookie)[0] == first
    renewed = request(CLASSROOM, cookie=cookie, accept="text/html")[1]["set-cookie"]
    assert renewed == response["set-cookie"]
    assert request(CLASSROOM, x_rtm_owner=first[0])[0] not in (first, ["local"])
    assert request(CLASSROOM, "websocket", cookie=f"{COOKIE}=local")[0] is None
