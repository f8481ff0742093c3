"""Files that a view has asked for. They go over HTTP, as a page's messages are limited in size."""

import secrets
import threading
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from rtm.errors import InputError
from rtm_explorer.server.private_log import log_failure

Make = Callable[[], bytes | str]

_KEPT_SECONDS = 120

_waiting: dict[str, Make] = {}


def offer(make: Make) -> str:
    """The path at which `hand_over` makes and serves the file, once and for a short while."""
    secret = secrets.token_urlsafe(24)
    _waiting[secret] = make
    expiry = threading.Timer(_KEPT_SECONDS, _waiting.pop, [secret, None])
    expiry.daemon = True
    expiry.start()
    return f"downloads/{secret}"


def hand_over(request: Request) -> Response:
    make = _waiting.pop(request.path_params["secret"], None)
    if make is None:
        return PlainTextResponse("This download has expired. Press the button again.", 404)
    try:
        content = make()
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    except Exception as error:
        log_failure(error)
        return PlainTextResponse("This download failed through a fault in RTM Explorer.", 500)
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(content, media_type="application/octet-stream", headers=headers)
