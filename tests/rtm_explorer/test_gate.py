"""The gate around a mock app, called directly with no socket."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from rtm.errors import InputError
from rtm_explorer.server import peers
from rtm_explorer.server.entrance import TRIES_A_MINUTE, Entrance
from rtm_explorer.server.gate import OWNER_HEADER, Gate
from rtm_explorer.server.options import Options
from rtm_explorer.server.passes import COOKIE

CLASSROOM = {"classroom": True, "hosts": ("class.example",)}


@pytest.fixture(autouse=True)
def own_ports(monkeypatch):
    """The ports from which the app's own account connects."""
    ports = {1}
    monkeypatch.setattr(peers, "is_own", lambda client, server: client[1] in ports)
    return ports


async def tell_owner(scope, receive, send):
    scope["owners"] += Headers(scope=scope).getlist(OWNER_HEADER)
    await PlainTextResponse("", headers={"Set-Cookie": "xsrf=1; SameSite=Lax"})(
        scope, receive, send
    )


class Answer(NamedTuple):
    owner: str | None
    """As the app was told, or None if it was not reached."""
    headers: Headers
    text: str

    @property
    def cookie(self):
        return self.headers.getlist("set-cookie")[-1].split("; ")[0]


class Site:
    def __init__(self, folder, **options):
        options = Options(folder, **options)
        self.entrance = Entrance(options)
        self.gate = Gate(tell_owner, lambda: options, lambda: self.entrance)

    def __call__(self, kind="http", client="127.0.0.1", path="/", query="", form="", **headers):
        owners, sent, body = [], [], f"entered={form}".encode()

        async def send(message):
            sent.append(message)

        async def receive():
            return {"type": "http.request", "body": body}

        pairs = {"host": "localhost:8501", "content-length": str(len(body))}
        pairs |= {name.replace("_", "-"): value for name, value in headers.items()}
        scope = {
            "type": kind,
            "scheme": "http",
            "method": "POST" if form else "GET",
            "path": path,
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in pairs.items()],
            "client": (client, 1) if isinstance(client, str) else client,
            "server": ("127.0.0.1", 8501),
            "owners": owners,
        }
        with ThreadPoolExecutor(1) as other_thread:  # Playwright may have a loop on this one.
            other_thread.submit(asyncio.run, self.gate(scope, receive, send)).result()
        [owner] = owners or [None]
        text = sent[-1].get("body", b"").decode()
        return Answer(owner, Headers(raw=sent[0].get("headers", [])), text)


@pytest.fixture
def site(tmp_path):
    return lambda **options: Site(tmp_path, **options)


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:8501", "[::1]:8501"])
def test_this_machines_user_is_let_in(site, host):
    assert site()(host=host, origin=f"http://{host}").owner == "local"


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    "foreign",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "["},
        {"origin": "http://other.example"},
        {"origin": "http://localhost:9"},
        {"origin": "null"},
        {"x_forwarded_for": "192.0.2.1"},
        {"x_forwarded_for": "192.0.2.1", "x_rtm_key": ""},
        {"client": "192.0.2.1"},
        {"client": ("127.0.0.1", 2)},
        {"client": ("127.0.0.1", 2), "path": "/_stcore/health"},
        {"client": ("127.0.0.1", 2), "query": "rtm_key=é", "cookie": f"{COOKIE}={'a' * 43}."},
        {"sec_fetch_dest": "iframe", "sec_fetch_site": "cross-site"},
    ],
)
def test_everyone_else_is_refused(site, kind, foreign):
    assert site()(kind, **foreign).owner is None


def test_a_connection_is_checked_once_and_its_port_is_not_trusted_after_it(site, own_ports):
    request, connection = site(), ("127.0.0.1", 1)
    assert request(client=connection).owner
    own_ports.clear()
    assert request(client=connection).owner
    assert request(client=tuple(list(connection))).owner is None  # noqa: C414


def test_an_owner_who_is_not_recognised_gets_in_by_the_address_in_the_terminal(site, capsys):
    request, stranger = site(), ("127.0.0.1", 2)
    assert request(client=stranger).owner is None
    [query] = re.findall(r"http://localhost:8501/\?(\S+)", capsys.readouterr().err)
    answer = request(client=stranger, query=query)
    assert answer.headers["location"] == "./"
    assert request("websocket", stranger, cookie=answer.cookie).owner == "local"
    assert site()(client=stranger, cookie=answer.cookie).owner is None


def test_a_classroom_answers_to_its_own_names_alone(site):
    request = site(**CLASSROOM)
    assert request(host="class.example").owner is not None
    assert request(host="192.0.2.1:8501", client="192.0.2.2").owner is not None
    assert request(host="other.example").owner is None


@pytest.mark.parametrize(
    ("host", "origin", "is_let_in"),
    [
        ("127.0.0.1:8501", "https://class.example", True),
        ("class.example", "https://class.example:8443", True),
        ("class.example:8443", "https://class.example:9", False),
        ("127.0.0.1:8501", "https://other.example", False),
    ],
)
def test_a_proxy_need_not_pass_on_the_host(site, host, origin, is_let_in):
    assert (site(**CLASSROOM)(host=host, origin=origin).owner is not None) == is_let_in


def test_a_visitor_is_known_by_a_cookie_and_nothing_else(site):
    request = site(**CLASSROOM)
    first = request()
    assert "HttpOnly" in first.headers.getlist("set-cookie")[-1]
    visitor = request("websocket", cookie=first.cookie).owner
    assert visitor not in (None, "", "local", request(cookie=request().cookie).owner)
    assert request(cookie=first.cookie, accept="text/html").cookie == first.cookie
    assert request(x_rtm_owner=visitor).owner == ""
    assert request("websocket", cookie=f"{COOKIE}=local").owner == ""


def test_a_join_code_is_asked_for_once_and_a_new_one_again(site):
    request = site(**CLASSROOM, join_code="Blue Fish")
    asked = request(path="/topics", query="copy=1")
    assert asked.owner is None and "Join code" in asked.text
    assert request("websocket", cookie=asked.cookie).owner is None
    assert request(path="/_stcore/health").owner == ""
    assert "Allow cookies" in request(form="bluefish").text
    assert "not it" in request(form="redfish", cookie=asked.cookie).text
    joined = request(path="/topics", query="copy=1", form="+bluefish", cookie=asked.cookie)
    assert joined.headers["location"] == "./topics?copy=1"
    visitor = request("websocket", cookie=joined.cookie).owner
    assert visitor not in (None, "", "local")
    assert site(**CLASSROOM, join_code="bluefish")(cookie=joined.cookie).owner == visitor

    later = site(**CLASSROOM, join_code="other")
    assert later(cookie=joined.cookie).owner is None
    assert later(cookie=later(form="other", cookie=joined.cookie).cookie).owner == visitor


def test_a_join_code_cannot_be_guessed_quickly(site, monkeypatch):
    monkeypatch.setattr("rtm_explorer.server.entrance._minute", lambda: 1)
    request = site(**CLASSROOM, join_code="1234")
    cookie = request().cookie
    for guess in range(TRIES_A_MINUTE):
        request(form=str(guess), cookie=cookie)
    assert "too many" in request(form="1234", cookie=cookie).text
    assert "location" in request(client="192.0.2.2", form="1234", cookie=cookie).headers
    monkeypatch.setattr("rtm_explorer.server.entrance._minute", lambda: 2)
    assert "location" in request(form="1234", cookie=cookie).headers


@pytest.mark.parametrize(
    "options", [{"beyond_loopback": True}, {"hosts": ("me.example",)}, CLASSROOM]
)
def test_the_owner_gets_in_by_a_lasting_key_from_any_browser(site, options, own_ports):
    request = site(**options)
    assert request(cookie=request().cookie).owner != "local"  # It might be a proxy's account.
    key, restarted = request.entrance.key, site(**options)
    by_address = restarted(query=f"rtm_key={key}").cookie
    by_form = restarted(query="rtm_key=", form=key, cookie=request().cookie).cookie
    for cookie in (by_address, by_form):
        assert key not in cookie and request("websocket", cookie=cookie).owner == "local"

    ticket = f"rtm_key={request.entrance.ticket}"
    assert request(cookie=request(query=ticket).cookie).owner == "local"
    assert request(cookie=request(client=("127.0.0.1", 2), query=ticket).cookie).owner != "local"


def test_a_proxy_with_the_key_serves_the_owner_under_any_name(site):
    request = site(key="k" * 20)
    relayed = {"host": "hub.example", "x_forwarded_for": "192.0.2.1"}
    assert request(**relayed, x_rtm_key="k" * 20).owner == "local"
    assert request(**relayed, x_rtm_key="k" * 20, origin="https://other.example").owner is None
    assert request(**relayed, x_rtm_key="wrong").owner is None


def test_a_frame_is_for_the_sites_that_are_named(site):
    request = site(**CLASSROOM, frames=("https://*.course.example",))
    frame = {"sec_fetch_dest": "iframe", "sec_fetch_site": "cross-site"}
    allowed = request(**frame, referer="https://www.course.example/", x_forwarded_proto="https")
    assert allowed.headers["content-security-policy"].endswith("'self' https://*.course.example")
    cookies = allowed.headers.getlist("set-cookie")
    assert [c.endswith("; SameSite=None; Secure; Partitioned") for c in cookies] == [True, True]
    refused = request(**frame, referer="https://other.example/page")
    assert refused.owner is None and "RTM_EXPLORER_FRAMES=https://other.example." in refused.text


def test_community_cloud_gets_a_cookie_that_it_passes_on(site):
    request = site(classroom=True, hosts=("a.streamlit.app",))
    assert request(host="a.streamlit.app").cookie.startswith("_streamlit_session=")


@pytest.mark.parametrize("takes_flags", [False, True])
@pytest.mark.parametrize("relayed", [{"host": "a.example"}, {"x_forwarded_host": "a.example"}])
def test_advice_suits_the_way_of_starting_and_works(site, monkeypatch, takes_flags, relayed):
    advice = site(takes_flags=takes_flags)(**relayed).text
    assert ("--" in advice) == ("--host a.example" in advice) == takes_flags
    for name, value in re.findall(r"(RTM_\w+)=([\w.]*\w)", advice):
        monkeypatch.setenv(name, value)
    advised = Options.from_environment()
    request = site(classroom=advised.classroom, hosts=advised.hosts)
    assert request(**relayed, cookie=request(**relayed).cookie).owner not in (None, "", "local")


@pytest.mark.parametrize(
    "wrong", [{"hosts": ("https://a.example",)}, {"frames": ("a.example; x",)}, {"key": "short"}]
)
def test_a_wrong_option_is_named(site, wrong):
    with pytest.raises(InputError):
        site(**wrong)
