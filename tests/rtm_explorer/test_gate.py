"""The gate around a mock app, called directly with no socket."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from rtm_explorer.server.gate import COOKIE, OWNER_HEADER, Gate

CLASSROOM = ("class.example",)


def request(hosts, kind="http", client="127.0.0.1", **headers):
    """The owner that the app was told, or None if it was not reached; and the response headers."""
    owners, sent = [], []

    async def app(scope, receive, send):
        owners.append(Headers(scope=scope).getlist(OWNER_HEADER))
        await PlainTextResponse("")(scope, receive, send)

    async def send(message):
        sent.append(message)

    pairs = {"host": "localhost:8501", **{k.replace("_", "-"): v for k, v in headers.items()}}
    raw = [(name.encode(), value.encode()) for name, value in pairs.items()]
    scope = {"type": kind, "scheme": "http", "headers": raw, "client": (client, 1)}
    with ThreadPoolExecutor(1) as other_thread:  # Playwright may have a loop running on this one.
        other_thread.submit(asyncio.run, Gate(app, lambda: hosts)(scope, None, send)).result()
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
    ],
)
def test_everyone_else_is_refused(kind, foreign):
    assert request(None, kind, **foreign)[0] is None


def test_a_classroom_answers_to_its_own_names_alone():
    assert request(CLASSROOM, host="class.example")[0]
    assert request(CLASSROOM, host="192.0.2.1:8501", client="192.0.2.2")[0]
    assert request(CLASSROOM, host="other.example")[0] is None


def test_a_visitor_is_known_by_a_cookie_and_nothing_else():
    first, response = request(CLASSROOM)
    cookie, *flags = response["set-cookie"].split("; ")
    assert "HttpOnly" in flags
    assert request(CLASSROOM, "websocket", cookie=cookie)[0] == first
    assert request(CLASSROOM, x_rtm_owner=first[0])[0] not in (first, ["local"])
    assert request(CLASSROOM, "websocket", cookie=f"{COOKIE}=local")[0] is None
