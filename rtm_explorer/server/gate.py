"""Who may reach the app, and as whom. Every request passes here first."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rtm_explorer.server.entrance import KEY_PARAMETER, Entrance
from rtm_explorer.server.options import Options
from rtm_explorer.server.own_account import OwnAccount
from rtm_explorer.server.passes import Pass, for_frames, is_same
from rtm_explorer.server.private_log import tell_terminal
from rtm_explorer.server.refusals import refusal
from rtm_explorer.storage.store import LOCAL_OWNER

OWNER_HEADER, VISITOR_HEADER = "x-rtm-owner", "x-rtm-visitor"
"""Set here on every request, whatever the client sent. They differ for a classroom's host."""
KEY_HEADER = "x-rtm-key"
"""From a proxy that has itself made sure that the owner is asking."""

_HEALTH_CHECKS = ("/_stcore/health", "/healthz")
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; form-action 'self'"


class Gate:
    """ASGI middleware. Its options are known only once the server has started."""

    def __init__(
        self, app: ASGIApp, options: Callable[[], Options], entrance: Callable[[], Entrance]
    ) -> None:
        self._app, self._options, self._entrance = app, options, entrance
        self._account = OwnAccount()
        self._has_printed_key = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, options = HTTPConnection(scope), self._options()
        has_key = is_same(request.headers.get(KEY_HEADER, ""), self._entrance().key)
        reason = refusal(request, options, has_key)
        held = Pass.of(request, options)
        owner = None if reason else LOCAL_OWNER if has_key else await self._owner(request, held)
        if scope["type"] == "websocket" and owner is None:
            await send({"type": "websocket.close", "code": 1008})
        elif reason:
            await PlainTextResponse(reason, 403)(scope, receive, send)
        elif owner is None or (scope["type"] == "http" and KEY_PARAMETER in request.query_params):
            await self._at_entrance(Request(scope, receive), held, _guarded(request, options, send))
        else:
            # On pages alone: a shared cache may keep a script, and must not pass a cookie on.
            is_due = held.is_new or "text/html" in request.headers.get("accept", "")
            needs_cookie = is_due and not (options.is_local or has_key)
            send = _guarded(request, options, send, held if needs_cookie else None)
            _vouch(scope, owner, held)
            await self._app(scope, receive, send)

    async def _owner(self, request: HTTPConnection, held: Pass) -> str | None:
        """None if the request is not let in, and empty if it is but has no workspace."""
        options, entrance = self._options(), self._entrance()
        if entrance.is_owner(held) or (options.is_local and await self._account.made(request)):
            return LOCAL_OWNER
        if entrance.has_joined(held):
            return "" if held.is_new else held.visitor
        is_health_check = request.scope["type"] == "http" and (
            request.scope["path"].removeprefix(options.path) in _HEALTH_CHECKS
        )
        return "" if is_health_check and not options.is_local else None

    async def _at_entrance(self, request: Request, held: Pass, send: Send) -> None:
        options, entrance = self._options(), self._entrance()
        given = request.query_params.get(KEY_PARAMETER, "")
        has_ticket = is_same(given, entrance.ticket) and await self._account.made(request)
        response = await entrance.answer(request, held, has_ticket)
        # An owner may go unrecognised, as behind a virus scanner's proxy.
        if options.is_local and response.status_code == 403 and not self._has_printed_key:
            self._has_printed_key = True
            address = f"http://localhost:{request.scope['server'][1]}{options.path}/"
            tell_terminal(
                "A request that seems to come from another account was refused. If it was yours, "
                f"open {address}?{KEY_PARAMETER}={entrance.key}"
            )
        await response(request.scope, request.receive, send)


def _vouch(scope: Scope, owner: str, held: Pass) -> None:
    headers = MutableHeaders(scope=scope)
    headers[OWNER_HEADER], headers[VISITOR_HEADER] = owner, held.visitor
    if "origin" in headers:  # It has been checked, so Streamlit must find it to be its own.
        headers["host"] = urlsplit(headers["origin"]).netloc


def _guarded(
    request: HTTPConnection, options: Options, send: Send, held: Pass | None = None
) -> Send:
    """`send`, adding the headers that keep a page to itself, and the cookie if one is given."""

    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            framers = " ".join(("'self'", *options.frames))
            headers.append("Content-Security-Policy", f"{_POLICY}; frame-ancestors {framers}")
            headers.append("Referrer-Policy", "same-origin")
            cookies = headers.getlist("set-cookie")  # Streamlit has one for uploads.
            del headers["set-cookie"]
            for cookie in cookies + ([held.cookie(request, options)] if held else []):
                headers.append(
                    "Set-Cookie", for_frames(cookie, request) if options.frames else cookie
                )
        await send(message)

    return send_with_headers
