"""What the app adds to Streamlit's server: the gate, the views' scripts and the shared service."""

import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount, Route

from rtm.errors import InputError
from rtm_explorer.kit import literal
from rtm_explorer.server.edits import Apply, Receiver
from rtm_explorer.server.gate import Gate, is_loopback
from rtm_explorer.server.handover import hand_over
from rtm_explorer.server.options import Options
from rtm_explorer.server.private_log import keep_text_out_of_logs
from rtm_explorer.server.scripts import Scripts
from rtm_explorer.server.service import Service


def app_arguments(apply_edit: Apply) -> dict[str, Any]:
    return {
        "lifespan": _lifespan,
        "middleware": [Middleware(Gate, served_hosts=_served_hosts)],
        "routes": [
            Mount("/browser", Scripts()),
            Route("/downloads/{secret}", hand_over),
            Route("/edits", Receiver(service, apply_edit).receive, methods=["POST"]),
        ],
        "on_script_error": show_failure,
    }


@cache
def service() -> Service:
    options = Options.from_environment()
    # However it was started, a server that others can reach keeps its visitors apart.
    if not is_loopback(st.get_option("server.address") or ""):
        options = replace(options, classroom=True)
    return Service(options)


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


def _served_hosts() -> tuple[str, ...] | None:
    return service().options.hosts if service().options.classroom else None


@asynccontextmanager
async def _lifespan(app: Any) -> AsyncIterator[None]:
    keep_text_out_of_logs()
    if service().options.open_browser:
        address = f"http://localhost:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield
