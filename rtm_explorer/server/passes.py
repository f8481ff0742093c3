"""What a browser holds: one cookie, which tells it from others and proves what it has entered.

It is one cookie because some hosts pass on only the few that they know. It never holds the key.
"""

import hashlib
import hmac
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from starlette.requests import HTTPConnection

from rtm._core.atomic import replacing
from rtm.errors import InputError
from rtm_explorer.server.network import is_loopback
from rtm_explorer.server.options import MIN_KEY_LENGTH, Options
from rtm_explorer.storage.file_store import PRIVATE_FILE
from rtm_explorer.storage.workspace import KEY_FILE

COOKIE = "rtm_visitor"
_COMMUNITY_CLOUD_COOKIE = "_streamlit_session"
"""One of the few that Community Cloud passes on. Streamlit needs it only for its own login."""
_COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers allow. Each visit starts it again."""
_SECRET_LENGTH = 43
_MAX_PROOFS = 6
"""A browser shares its cookies among the ports of one host, so several apps may add theirs."""


@dataclass(frozen=True)
class Pass:
    secret: str
    proofs: tuple[str, ...] = ()
    is_new: bool = False

    @classmethod
    def of(cls, request: HTTPConnection, options: Options) -> Self:
        secret, *proofs = request.cookies.get(_cookie_name(options), "").split(".")
        if len(secret) != _SECRET_LENGTH or not _is_plain(secret):
            return cls(secrets.token_urlsafe(32), is_new=True)
        return cls(secret, tuple(filter(_is_plain, proofs)))

    @property
    def visitor(self) -> str:
        return hashlib.sha256(self.secret.encode()).hexdigest()

    def proves(self, knowledge: str) -> bool:
        return any(is_same(proof, self._proof(knowledge)) for proof in self.proofs)

    def proving(self, knowledge: str) -> Self:
        return replace(self, proofs=(*self.proofs, self._proof(knowledge))[-_MAX_PROOFS:])

    def cookie(self, request: HTTPConnection, options: Options) -> str:
        value = ".".join((self.secret, *self.proofs))
        flags = "HttpOnly; SameSite=Lax" + ("; Secure" if _is_https(request) else "")
        lasts = f"Path={options.path or '/'}; Max-Age={_COOKIE_SECONDS}"
        return f"{_cookie_name(options)}={value}; {lasts}; {flags}"

    def _proof(self, knowledge: str) -> str:
        return hmac.new(knowledge.encode(), self.secret.encode(), "sha256").hexdigest()[:32]


def for_frames(cookie: str, request: HTTPConnection) -> str:
    """As a browser takes it in another site's frame: kept for that site alone, and if secure."""
    if not (_is_https(request) or is_loopback(request.url.hostname or "")):
        return cookie
    plain = cookie.replace("; Secure", "")
    return plain.replace("SameSite=Lax", "SameSite=None; Secure; Partitioned")


def owners_key(options: Options) -> str:
    """It outlasts the run wherever it is the owner's only way in."""
    if options.key:
        return options.key
    fresh = secrets.token_urlsafe(32)
    return fresh if options.is_local else _kept(options.workspace / KEY_FILE, fresh)


def is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _kept(path: Path, fresh: str) -> str:
    with suppress(OSError, ValueError):
        if len(key := path.read_text("ascii").strip()) >= MIN_KEY_LENGTH:
            return key
    # With no room to keep it, the key still serves for this run.
    with suppress(InputError), replacing(path, PRIVATE_FILE) as file:
        file.write(fresh.encode())
    return fresh


def _cookie_name(options: Options) -> str:
    is_community_cloud = any(host.endswith(".streamlit.app") for host in options.hosts)
    return _COMMUNITY_CLOUD_COOKIE if is_community_cloud else COOKIE


def _is_plain(text: str) -> bool:
    """Whether it can go back into a cookie as it is."""
    return text.isascii() and text.replace("-", "").replace("_", "").isalnum()


def _is_https(request: HTTPConnection) -> bool:
    return "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
