"""The page that asks for the owner's key or a class's join code, and what its answer opens."""

import html
import secrets
import time
from collections import Counter
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, quote, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from rtm_explorer.server.options import Options
from rtm_explorer.server.passes import Pass, is_same, owners_key

KEY_PARAMETER = "rtm_key"
TRIES_A_MINUTE = 30
"""Wrong ones, from one address. A whole class may share that address."""

_MAX_FORM_BYTES = 2000
_PAGE = Template(Path(__file__).with_name("entrance.html").read_text("utf-8"))
_NO_COOKIES = (
    "This browser did not keep the cookie. Allow cookies, or open this in a tab of its own."
)


class Entrance:
    def __init__(self, options: Options) -> None:
        self._options = options
        self.key = owners_key(options)
        self.ticket = secrets.token_urlsafe(32)
        """Opens the owner's browser. Others can read a command line, so the account is checked."""
        self._code = _plain(options.join_code) if options.classroom else ""
        self._membership = f"{self.key} {self._code}"
        self._minute, self._wrong_tries = 0, Counter[str]()

    def is_owner(self, held: Pass) -> bool:
        return held.proves(self.key)

    def has_joined(self, held: Pass) -> bool:
        return bool(self._options.classroom) and (not self._code or held.proves(self._membership))

    async def answer(self, request: Request, held: Pass, has_ticket: bool) -> Response:
        """For a request that is not let in yet, or that brings a key."""
        if has_ticket:
            return self._let_in(request, held.proving(self.key))
        is_form = request.method == "POST"
        entered = await _entered(request) if is_form else request.query_params.get(KEY_PARAMETER)
        if not entered:
            return self._ask(request, held, "")
        if is_form and held.is_new:
            return self._ask(request, held, _NO_COOKIES)
        # The whole address with the key in it serves as well as the key.
        if is_same(entered.strip().rpartition(f"{KEY_PARAMETER}=")[2], self.key):
            return self._let_in(request, held.proving(self.key))
        if (minute := _minute()) != self._minute:
            self._minute, self._wrong_tries = minute, Counter()
        client = request.client.host if request.client else ""
        if self._wrong_tries[client] >= TRIES_A_MINUTE:
            return self._ask(request, held, "There were too many wrong tries. Wait a minute.")
        if self._code and is_same(_plain(entered), self._code):
            return self._let_in(request, held.proving(self._membership))
        self._wrong_tries[client] += 1
        return self._ask(request, held, "That is not it. Check it, and try again.")

    def _let_in(self, request: Request, held: Pass) -> Response:
        """Back to the same page, without the key. A proxy may have cut the front off its path."""
        page = quote(request.scope["path"].rpartition("/")[2])
        query = urlencode([p for p in request.query_params.multi_items() if p[0] != KEY_PARAMETER])
        cookie = {"Set-Cookie": held.cookie(request, self._options)}
        return RedirectResponse(f"./{page}{query and '?'}{query}", 303, cookie)

    def _ask(self, request: Request, held: Pass, problem: str) -> Response:
        if self._code and KEY_PARAMETER not in request.query_params:
            label, about = "Join code", "Enter the code that your lecturer gave you."
        elif self._options.is_local:
            label = "Key"
            about = (
                "This RTM Explorer is private to the account of this computer that started it. "
                "If that was you, open the address that it has now printed in its terminal. "
                "If not, start your own, and open the address that yours prints."
            )
        else:
            label = "Key"
            about = (
                "This workspace is private. If it is yours, enter the key that RTM Explorer "
                "printed when it started, in its terminal or its log."
            )
        kind = "password" if label == "Key" else "text"
        fields = {"label": label, "about": about, "problem": problem, "kind": kind}
        page = _PAGE.substitute({name: html.escape(text) for name, text in fields.items()})
        headers = {"Set-Cookie": held.cookie(request, self._options), "Cache-Control": "no-store"}
        return HTMLResponse(page, 403, headers)


async def _entered(request: Request) -> str:
    if not 0 < int(request.headers.get("content-length", 0)) <= _MAX_FORM_BYTES:
        return ""
    return parse_qs((await request.body()).decode("latin-1")).get("entered", [""])[0]


def _minute() -> int:
    return int(time.monotonic() // 60)


def _plain(code: str) -> str:
    """A code read off a projector is typed in any case, with any spacing."""
    return "".join(code.casefold().split())
