"""Who may reach the app, and as whom.

Streamlit checks the Host header of WebSockets alone, and asks an outside service for this machine's
address when it meets a foreign Origin. So every request passes here first.
"""

import hashlib
import ipaddress
import secrets
import socket
from collections.abc import Callable, Collection, Mapping
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rtm_explorer.server.own_account import OwnAccount
from rtm_explorer.storage.store import LOCAL_OWNER

OWNER_HEADER = "x-rtm-owner"
"""Set here on every request, whatever the client sent."""
COOKIE = "rtm_visitor"
_COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow. Each visit starts it again."""
_SECRET_LENGTH = 43

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")
_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
        "form-action 'self'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
}


class Gate:
    """ASGI middleware. `served_hosts()` is None while the app serves this machine's user alone."""

    def __init__(self, app: ASGIApp, served_hosts: Callable[[], Collection[str] | None]) -> None:
        self._app = app
        self._served_hosts = served_hosts
        self._account = OwnAccount()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        hosts = self._served_hosts()
        refusal = _refusal(request, hosts)
        if refusal is None and hosts is None:
            refusal = await self._account.refusal(request)
        cookie = request.cookies.get(COOKIE, "")
        is_known = len(cookie) == _SECRET_LENGTH
        if scope["type"] == "websocket" and (refusal or (hosts is not None and not is_known)):
            await send({"type": "websocket.close", "code": 1008})
            return
        if refusal:
            await PlainTextResponse(refusal, 403)(scope, receive, send)
            return

        app, extra, owner = self._app, dict(_SAFETY_HEADERS), LOCAL_OWNER
        if hosts is not None:
            cookie = cookie if is_known else secrets.token_urlsafe(32)
            # On pages alone: a shared cache may keep a script, and must not pass a cookie on.
            if not is_known or "text/html" in request.headers.get("accept", ""):
                extra["Set-Cookie"] = _cookie(cookie, request)
            owner = hashlib.sha256(cookie.encode()).hexdigest()
        elif scope["type"] == "http":
            app = self._account.exchange_key(request) or app
        MutableHeaders(scope=scope)[OWNER_HEADER] = owner
        await app(scope, receive, _adding(extra, send))


def _refusal(request: HTTPConnection, hosts: Collection[str] | None) -> str | None:
    headers = request.headers
    host = headers.get("host", "")
    try:
        name = urlsplit(f"//{host}").hostname or ""
        origin = urlsplit(headers["origin"]).netloc if "origin" in headers else host
    except ValueError:
        return "This address is not valid."
    if not (is_loopback(name) if hosts is None else _is_this_machine(name) or name in hosts):
        return "RTM Explorer is not served under this name. Start it with --classroom --host NAME."
    if origin != host:
        return "Requests from other sites are refused."
    is_relayed = any(header in headers for header in _PROXY_HEADERS)
    if hosts is None and (is_relayed or not (request.client and is_loopback(request.client.host))):
        return "To serve RTM Explorer to other people, start it with --classroom."
    return None


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _is_this_machine(name: str) -> bool:
    """A number is always safe: another site can point only a name of its own at this machine."""
    try:
        ipaddress.ip_address(name)
    except ValueError:
        own = socket.gethostname().lower()
        return name in ("localhost", own, f"{own}.local")
    return True


def _cookie(secret: str, request: HTTPConnection) -> str:
    is_secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    flags = "HttpOnly; SameSite=Lax" + ("; Secure" if is_secure else "")
    return f"{COOKIE}={secret}; Path=/; Max-Age={_COOKIE_SECONDS}; {flags}"


def _adding(extra: Mapping[str, str], send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in extra.items():
                headers.append(name, value)
        await send(message)

    return send_with_headers
