"""The launcher entry that jupyter-server-proxy finds, in JupyterLab and on a JupyterHub."""

import secrets
import sys
from typing import Any

from rtm_explorer.server.gate import KEY_HEADER
from rtm_explorer.server.options import variable
from rtm_explorer.server.scripts import KIT_FOLDER


def server_process() -> dict[str, Any]:
    """Jupyter checks the login, and adds a key that other accounts of the machine do not have."""
    key = secrets.token_urlsafe(32)
    return {
        "command": [sys.executable, "-m", "rtm_explorer", "--no-browser", "--port", "{port}"],
        "environment": {variable("key"): key, variable("classroom"): "0"},
        "request_headers_override": {KEY_HEADER: key},
        "timeout": 120,
        "launcher_entry": {"title": "RTM Explorer", "icon_path": str(KIT_FOLDER / "icon.svg")},
    }
