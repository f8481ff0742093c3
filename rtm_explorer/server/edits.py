"""Receiving what users write in the browser.

An edit comes over HTTP and needs no Streamlit session, so it arrives whatever becomes of the page
that it was made on. `kit/browser/outbox.js` sends it until the answer says that it is stored.
"""

import time
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from rtm.errors import InputError
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.server.gate import OWNER_HEADER
from rtm_explorer.server.private_log import log_failure
from rtm_explorer.server.service import Service
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import Workspace

MAX_BYTES = 1_000_000

Edit = dict[str, Any]
Apply = Callable[[str, Project, Annotations, Edit], None]
"""Makes an edit in the feature that is named."""


class Message(BaseModel):
    project: str
    feature: str
    edit: Edit
    tab: str = Field(pattern=r"^\w{1,40}$")
    serial: int
    """Counts up within the tab."""
    age: float = Field(allow_inf_nan=False)
    """Seconds since the edit was made. The browser's clock itself may be wrong."""


class Receiver:
    revision = time.time()
    """When the last edit was stored. A page drawn before that is out of date."""

    def __init__(self, service: Callable[[], Service], apply: Apply) -> None:
        self._service, self._apply = service, apply

    async def receive(self, request: Request) -> Response:
        arrived = time.time()
        if not 0 < int(request.headers.get("content-length", 0)) <= MAX_BYTES:
            return _refusal(f"One edit can hold at most {MAX_BYTES // 10**6} MB of text.")
        try:
            message = Message.model_validate_json(await request.body())
        except ValidationError:
            return _refusal("This page is out of date. Reload it.")
        try:
            await run_in_threadpool(self._store, request.headers[OWNER_HEADER], message, arrived)
        except InputError as error:
            return _refusal(str(error))
        except Exception as error:
            log_failure(error)
            return _refusal("Saving failed through a fault in RTM Explorer.")
        Receiver.revision = max(time.time(), Receiver.revision + 1e-3)
        return JSONResponse({"revision": Receiver.revision})

    def _store(self, owner: str, message: Message, arrived: float) -> None:
        service = self._service()
        with service.warmup.drawing_page():
            store_once(service.workspace(owner), message, arrived, self._apply)


def store_once(workspace: Workspace, message: Message, arrived: float, apply: Apply) -> None:
    """An edit whose answer was lost comes again, and must not be made twice."""
    project = workspace.project(message.project)
    if project is None:
        raise InputError("Its project has been deleted, or is in another workspace.")
    key = f"received/{message.tab}"
    with workspace.database.transaction():
        last_serial, last_edited = project.get(key, (0, 0.0))
        if message.serial > last_serial:
            # A slow request must not make a tab's earlier edit look like its later one.
            edited = min(max(arrived - message.age, last_edited), arrived)
            before = workspace.bytes_used() if workspace.quota else 0
            apply(message.feature, project, Annotations(project, edited), message.edit)
            if workspace.quota and workspace.bytes_used() > before:
                workspace.require_room()
            project.set(key, (message.serial, edited))


def _refusal(reason: str) -> Response:
    return JSONResponse({"refusal": reason}, 422)
