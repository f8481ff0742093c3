"""Start-up options. They pass through the environment, so that all ways of starting share them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from rtm.errors import InputError

MIN_KEY_LENGTH = 20

_ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9.-]+(:\d+)?")
_HOST = re.compile(r"[\w.-]+")


def variable(name: str) -> str:
    return f"RTM_EXPLORER_{name.upper()}"


@dataclass(frozen=True)
class Options:
    workspace: Path
    classroom: bool | None = None
    """None if it was not said."""
    hosts: tuple[str, ...] = ()
    """Names under which the app is reached, besides this machine's own."""
    frames: tuple[str, ...] = ()
    """The sites that may show the app in a frame, as origins."""
    join_code: str = ""
    key: str = ""
    """The owner's, if the app is not to make one."""
    scheduler: str | None = None
    meaning_models: tuple[str, ...] = ()
    """The names or folders of those that a class may use."""
    open_browser: bool = False
    takes_flags: bool = False
    """Whether it was started by its own command. `streamlit run` takes variables alone."""
    beyond_loopback: bool = False
    path: str = ""
    """Empty, or a slash and the sub-path under which the app is served."""

    def __post_init__(self) -> None:
        for host in self.hosts:
            if not _HOST.fullmatch(host):
                raise InputError(f"“{host}” is not a host name. Write it like rtm.example.org.")
        for origin in self.frames:
            if not _ORIGIN.fullmatch(origin):
                raise InputError(f"“{origin}” is not a site. Write it like https://example.org.")
        if 0 < len(self.key) < MIN_KEY_LENGTH:
            raise InputError(f"{variable('key')} needs at least {MIN_KEY_LENGTH} characters.")

    @property
    def is_local(self) -> bool:
        """Whether it serves one person, at this computer."""
        return not (self.classroom or self.hosts or self.beyond_loopback)

    @classmethod
    def from_environment(cls) -> Self:
        def value(name: str) -> str:
            return os.environ.get(variable(name), "").strip()

        def values(name: str) -> tuple[str, ...]:
            return tuple(item.rstrip("/") for item in value(name).lower().replace(",", " ").split())

        folder = value("workspace") or platformdirs.user_data_dir("rtm-explorer", appauthor=False)
        return cls(
            workspace=Path(folder).expanduser(),
            classroom=value("classroom") == "1" if value("classroom") else None,
            hosts=values("hosts"),
            frames=values("frames"),
            join_code=value("join_code"),
            key=value("key"),
            scheduler=value("scheduler") or None,
            meaning_models=tuple(value("meaning").splitlines()),
            open_browser=value("open_browser") == "1",
            takes_flags=value("takes_flags") == "1",
        )

    def to_environment(self) -> None:
        values = {
            "workspace": str(self.workspace),
            "classroom": str(int(bool(self.classroom))),
            "hosts": ",".join(self.hosts),
            "frames": ",".join(self.frames),
            "join_code": self.join_code,
            "scheduler": self.scheduler or "",
            "meaning": "\n".join(self.meaning_models),
            "open_browser": str(int(self.open_browser)),
            "takes_flags": str(int(self.takes_flags)),
        }
        os.environ.update({variable(name): value for name, value in values.items()})
