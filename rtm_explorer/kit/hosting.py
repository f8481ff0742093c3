"""What the app adds to Streamlit's server: the gate, the views' scripts and the shared service."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount, Route

from rtm.errors import InputError
from rtm_explorer.kit import literal
from rtm_explorer.server.edits import Apply, Receiver
from rtm_explorer.server.entrance import KEY_PARAMETER, Entrance
from rtm_explorer.server.gate import Gate
from rtm_explorer.server.handover import hand_over
from rtm_explorer.server.network import is_loopback
from rtm_explorer.server.options import Options
from rtm_explorer.server.private_log import keep_text_out_of_logs, tell_terminal
from rtm_explorer.server.scripts import Scripts
from rtm_explorer.server.service import Service, open_workspace


def app_arguments(apply_edit: Apply) -> dict[str, Any]:
    path = _path()
    return {
        "lifespan": _lifespan,
        "middleware": [Middleware(Gate, options=lambda: service().options, entrance=_entrance)],
        "routes": [
            Mount(f"{path}/browser", Scripts()),
            Route(path + "/downloads/{secret}", hand_over),
            Route(f"{path}/edits", Receiver(service, apply_edit).receive, methods=["POST"]),
        ],
        "on_script_error": show_failure,
    }


@cache
def service() -> Service:
    options = Options.from_environment()
    beyond_loopback = not is_loopback(st.get_option("server.address") or "")
    # Unless it was told to serve one person, a server that others can reach keeps them apart.
    classroom = beyond_loopback if options.classroom is None else options.classroom
    return Service(
        replace(options, classroom=classroom, beyond_loopback=beyond_loopback, path=_path())
    )


def show_failure(error: Exception) -> bool:
    """Say what went wrong in plain words, in place of a traceback."""
    if isinstance(error, InputError):
        literal.notice(str(error), "error")
    else:
        literal.notice(
            "This view failed through a fault in RTM Explorer. Your work is intact.", "fault"
        )
    st.button("Reload this view")
    return True


def _path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


@cache
def _entrance() -> Entrance:
    with suppress(
        InputError
    ):  # The key is kept in the workspace. If that fails, the page says why.
        open_workspace(service().options.workspace)
    return Entrance(service().options)


@asynccontextmanager
async def _lifespan(app: Any) -> AsyncIterator[None]:
    keep_text_out_of_logs()
    _welcome_owner(service().options)
    yield


def _welcome_owner(options: Options) -> None:
    listening = st.get_option("server.address") or ""
    name = "localhost" if listening in ("", "0.0.0.0", "::", "127.0.0.1") else listening
    address = f"http://{name}:{st.get_option('server.port')}{options.path}/"
    if not options.is_local:
        public = f"https://{options.hosts[0]}{options.path}/" if options.hosts else address
        # A key that the owner chose stays out of a host's logs.
        key = "YOUR-KEY" if options.key else _entrance().key
        tell_terminal(f"Your own workspace, for you alone: {public}?{KEY_PARAMETER}={key}")
        address += f"?{KEY_PARAMETER}={_entrance().ticket}"
    if options.open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
