"""What all pages and visitors of one running app share."""

from __future__ import annotations

import threading
import time
from functools import cached_property
from typing import TYPE_CHECKING

from rtm_explorer.jobs import Jobs
from rtm_explorer.private_log import log_failure
from rtm_explorer.server.options import Options
from rtm_explorer.storage.workspace import LOCAL_OWNER, Workspace

if TYPE_CHECKING:
    from rtm.executors import Executor

VISITOR_BYTES = 500_000_000
VISITOR_DAYS = 14
VISITOR_JOB_SECONDS = 600
CLASSROOM_WORKERS = 3
_DAY = 24 * 3600


class Service:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._workspace = Workspace.at(options.workspace)
        self.jobs = Jobs(CLASSROOM_WORKERS, VISITOR_JOB_SECONDS) if options.classroom else Jobs(1)
        threading.Thread(target=self._expire_hourly, name="rtm-expiry", daemon=True).start()

    def workspace(self, owner: str) -> Workspace:
        if owner == LOCAL_OWNER:
            return self._workspace
        return self._workspace.of_visitor(owner, VISITOR_BYTES)

    @cached_property
    def executor(self) -> Executor:
        from rtm.executors import connect

        return connect(self.options.scheduler)

    def _expire_hourly(self) -> None:
        while True:
            try:
                self._workspace.expire(VISITOR_DAYS * _DAY, draft_seconds=_DAY)
            except Exception as error:
                log_failure(error)
            time.sleep(3600)
