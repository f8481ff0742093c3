"""Requests that are refused whoever makes them, with advice for the way the app was started.

Streamlit checks the Host header of WebSockets alone, and asks an outside service for this machine's
address when it meets a foreign Origin. So every request is checked here first.
"""

from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from rtm_explorer.server.network import is_loopback, is_this_machine
from rtm_explorer.server.options import Options, variable

_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via")


def refusal(request: HTTPConnection, options: Options, has_key: bool) -> str | None:
    """A proxy that `has_key` may serve the app under any name."""
    headers = request.headers
    host = headers.get("host", "")
    try:
        name = urlsplit(f"//{host}").hostname or ""
        origin = urlsplit(headers.get("origin", f"//{host}"))
        origin_name = origin.hostname or ""
        framing_site = _framing_site(request)
    except ValueError:
        return "This address is not valid."
    is_known = is_loopback(name) if options.is_local else is_this_machine(name)
    if not (has_key or is_known or name in options.hosts):
        return f"RTM Explorer is not served under the name {name}. {_to_serve(name, options)}"
    # A proxy may put its own idea of the host in place of the browser's, or drop the port.
    is_rewritten = origin_name in options.hosts and (name != origin_name or host == origin_name)
    if origin.netloc != host and not is_rewritten:
        return (
            "Requests from other sites are refused. If a proxy is in front of RTM Explorer, "
            "have it pass on the Host header."
        )
    is_relayed = any(header in headers for header in _PROXY_HEADERS)
    is_remote = not (request.client and is_loopback(request.client.host))
    if options.is_local and not has_key and (is_relayed or is_remote):
        public_name = headers.get("x-forwarded-host", "").partition(":")[0] or "NAME"
        return (
            "RTM Explorer serves only its own computer, and this request came through a proxy. "
            + _to_serve(public_name, options)
        )
    if framing_site is not None and not _may_frame(framing_site, options):
        site = framing_site or "https://SITE"
        how = _how(options, f"--frame-from {site}", f"{variable('frames')}={site}")
        return (
            "RTM Explorer may not be shown in a frame of this site. Open it in a tab of its own. "
            f"To allow the frame, {how}."
        )
    return None


def _framing_site(request: HTTPConnection) -> str | None:
    """None unless the request is for a frame of another site, and empty if that is kept secret."""
    headers = request.headers
    if headers.get("sec-fetch-dest") != "iframe" or headers.get("sec-fetch-site") == "same-origin":
        return None
    referrer = urlsplit(headers.get("referer", ""))
    return referrer.netloc and f"{referrer.scheme}://{referrer.netloc}"


def _may_frame(site: str, options: Options) -> bool:
    """This only words a refusal. The browser enforces it, from the Content-Security-Policy."""
    return any(not site or fnmatchcase(site, allowed) for allowed in options.frames)


def _to_serve(name: str, options: Options) -> str:
    for_owner = _how(options, f"--host {name}", f"{variable('hosts')}={name}")
    advice = f"If it is yours, {for_owner}."
    if options.classroom:
        return advice
    for_others = _how(options, "--classroom", f"{variable('classroom')}=1")
    return f"{advice} It then asks for your key. To serve other people too, also {for_others}."


def _how(options: Options, flag: str, setting: str) -> str:
    by_variable = f"the environment variable {setting}"
    return f"start it with {f'{flag}, or with ' if options.takes_flags else ''}{by_variable}"
