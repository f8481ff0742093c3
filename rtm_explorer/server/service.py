"""What all pages and visitors of one running app share."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from rtm.errors import InputError
from rtm.executors import Executor, connect
from rtm.meaning.catalogue import offer_named
from rtm.meaning.use import using
from rtm_explorer.pipeline import meaning
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.server.jobs import Job, Jobs
from rtm_explorer.server.options import Options
from rtm_explorer.server.private_log import log_failure, tell_terminal
from rtm_explorer.server.warmup import Warmup
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.store import LOCAL_OWNER
from rtm_explorer.storage.workspace import DAY, Workspace

VISITOR_BYTES = 500_000_000
VISITOR_UPLOAD_MEGABYTES = 100
VISITOR_DAYS = 365
VISITOR_JOB_SECONDS = 600
CLASSROOM_WORKERS = 3
_UPKEEP_SECONDS = 600

_opening = threading.Lock()
_opened: dict[Path, Workspace] = {}


def open_workspace(folder: Path) -> Workspace:
    """Once for the process, and again whenever its database has turned out to be damaged."""
    with _opening:
        workspace = _opened.get(folder)
        if workspace is None:
            workspace = _opened[folder] = Workspace.at(folder)
        elif workspace.database.is_damaged:
            workspace.repair()
        else:
            return workspace
    for repair in workspace.repairs:
        tell_terminal(repair)
    return workspace


class Service:
    """It starts even if the workspace cannot be opened, so that the page can say why."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.jobs = Jobs(CLASSROOM_WORKERS, VISITOR_JOB_SECONDS) if options.classroom else Jobs(1)
        self.warmup = Warmup()
        threading.Thread(target=self._keep_up, name="rtm-upkeep", daemon=True).start()

    def workspace(self, owner: str) -> Workspace:
        if not owner:
            raise InputError(
                "This classroom cannot tell who you are. Allow cookies and reload, or open it in a "
                "tab of its own."
            )
        workspace = open_workspace(self.options.workspace)
        return workspace if owner == LOCAL_OWNER else workspace.of_visitor(owner, VISITOR_BYTES)

    def meaning_models(self, owner: str) -> list[str] | None:
        """The names of those that the host has given the class. None for the host, who has any."""
        if owner == LOCAL_OWNER:
            return None
        by_click = map(meaning.given_to_class, self.workspace(LOCAL_OWNER).projects())
        names = filter(None, [*self.options.meaning_models, *by_click])
        return [offer.model.name if (offer := offer_named(name)) else name for name in names]

    def submit(self, project: Project, work: Callable[[Executor, Report], None]) -> Job:
        def when_ready(report: Report) -> None:
            self.warmup.wait(report)
            with using(download=False, allowed=self.meaning_models(project.store.owner)):
                work(connect(self.options.scheduler), report)

        return self.jobs.submit(project.store.owner, project.id, when_ready)

    def delete(self, project: Project) -> None:
        self.jobs.forget(project.store.owner, project.id)
        project.delete()

    def _keep_up(self) -> None:
        started = time.time()
        while True:
            try:
                workspace = self.workspace(LOCAL_OWNER)
                # A newer draft may still be in use, here or in another copy of the app.
                workspace.tidy(drafts_before=min(started, time.time() - DAY))
                if self.options.classroom:
                    workspace.expire_visitors(VISITOR_DAYS)
            except InputError as error:
                tell_terminal(str(error))
            except Exception as error:
                log_failure(error)
            time.sleep(_UPKEEP_SECONDS)
