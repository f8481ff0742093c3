"""What all pages and visitors of one running app share."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

from rtm.executors import Executor, connect
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.server.jobs import Job, Jobs
from rtm_explorer.server.options import Options
from rtm_explorer.server.private_log import log_failure
from rtm_explorer.server.warmup import Warmup
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.workspace import LOCAL_OWNER, Workspace

VISITOR_BYTES = 500_000_000
VISITOR_UPLOAD_MEGABYTES = 100
VISITOR_DAYS = 14
VISITOR_JOB_SECONDS = 600
CLASSROOM_WORKERS = 3
_DAY = 24 * 3600


class Service:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._workspace = Workspace.at(options.workspace)
        self.jobs = Jobs(CLASSROOM_WORKERS, VISITOR_JOB_SECONDS) if options.classroom else Jobs(1)
        self.warmup = Warmup()
        threading.Thread(target=self._expire_hourly, name="rtm-expiry", daemon=True).start()

    def workspace(self, owner: str) -> Workspace:
        if owner == LOCAL_OWNER:
            return self._workspace
        return self._workspace.of_visitor(owner, VISITOR_BYTES)

    def submit(self, project: Project, work: Callable[[Executor, Report], None]) -> Job:
        def when_ready(report: Report) -> None:
            self.warmup.wait(report)
            work(connect(self.options.scheduler), report)

        return self.jobs.submit(project.workspace.owner, project.id, when_ready)

    def _expire_hourly(self) -> None:
        while True:
            try:
                self._workspace.expire(VISITOR_DAYS * _DAY, draft_seconds=_DAY)
            except Exception as error:
                log_failure(error)
            time.sleep(3600)
