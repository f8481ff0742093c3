"""Letting in only the account that started the app, with no step for its owner to take."""

import secrets

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from rtm_explorer.server import peers
from rtm_explorer.server.private_log import tell_terminal

_KEY = "rtm_key"
_REFUSAL = (
    "This RTM Explorer is private to the account of this computer that started it.\n"
    "If that was you, open the address that it has now printed in its terminal.\n"
    "If not, start your own, and open the address that yours prints."
)


class OwnAccount:
    """An owner who is not recognised, as behind a virus scanner's proxy, gets a key instead."""

    def __init__(self) -> None:
        self._recognised: dict[int, object] = {}
        self._key = secrets.token_urlsafe(32)
        self._has_printed_key = False

    async def refusal(self, request: HTTPConnection) -> str | None:
        client, server = request.scope["client"], request.scope["server"]
        # The server gives all requests of one connection the same object. An equal one would not
        # do: another account may use a port once the owner's browser has let go of it.
        if self._recognised.get(client[1]) is client:
            return None
        given = (request.query_params.get(_KEY), request.cookies.get(_cookie_name(request)))
        if any(map(self._is_key, given)):
            return None
        if await run_in_threadpool(peers.is_own, client, server):
            self._recognised[client[1]] = client
            return None
        if not self._has_printed_key:
            self._has_printed_key = True
            tell_terminal(
                "A request that seems to come from another account was refused. If it was yours, "
                f"open http://localhost:{server[1]}/?{_KEY}={self._key}"
            )
        return _REFUSAL

    def exchange_key(self, request: HTTPConnection) -> Response | None:
        """If the address holds the key, the response that moves it into a cookie."""
        if not self._is_key(request.query_params.get(_KEY)):
            return None
        response = RedirectResponse("/")
        response.set_cookie(_cookie_name(request), self._key, httponly=True)
        return response

    def _is_key(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self._key.encode())


def _cookie_name(request: HTTPConnection) -> str:
    """A browser shares its cookies among the ports of one host."""
    return f"{_KEY}_{request.scope['server'][1]}"
