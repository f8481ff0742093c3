"""Files that a view has asked for. They go over HTTP, as a page's messages are limited in size."""

import secrets
import threading

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_KEPT_SECONDS = 120

_waiting: dict[str, bytes] = {}


def offer(csv: bytes) -> str:
    """The secret under which `hand_over` serves the file, for a short while."""
    secret = secrets.token_urlsafe(24)
    _waiting[secret] = csv
    expiry = threading.Timer(_KEPT_SECONDS, _waiting.pop, [secret])
    expiry.daemon = True
    expiry.start()
    return secret


def hand_over(request: Request) -> Response:
    csv = _waiting.get(request.path_params["secret"])
    if csv is None:
        return PlainTextResponse("This download has expired. Press the button again.", 404)
    headers = {"Content-Disposition": "attachment", "Cache-Control": "no-store"}
    return Response(csv, media_type="text/csv", headers=headers)
