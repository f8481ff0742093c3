"""Start-up options. They pass through the environment, so that both ways of starting share them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

_VARIABLE = "RTM_EXPLORER_{}"


@dataclass(frozen=True)
class Options:
    workspace: Path
    classroom: bool = False
    hosts: tuple[str, ...] = ()
    """Names under which a classroom is reached, besides this machine's own."""
    scheduler: str | None = None
    open_browser: bool = False

    @classmethod
    def from_environment(cls) -> Self:
        def value(name: str) -> str:
            return os.environ.get(_VARIABLE.format(name), "")

        folder = value("WORKSPACE") or platformdirs.user_data_dir("rtm-explorer", appauthor=False)
        return cls(
            workspace=Path(folder).expanduser(),
            classroom=value("CLASSROOM") == "1",
            hosts=tuple(value("HOSTS").lower().replace(",", " ").split()),
            scheduler=value("SCHEDULER") or None,
            open_browser=value("OPEN_BROWSER") == "1",
        )

    def to_environment(self) -> None:
        values = {
            "WORKSPACE": str(self.workspace),
            "CLASSROOM": str(int(self.classroom)),
            "HOSTS": ",".join(self.hosts),
            "SCHEDULER": self.scheduler or "",
            "OPEN_BROWSER": str(int(self.open_browser)),
        }
        os.environ.update({_VARIABLE.format(name): value for name, value in values.items()})
