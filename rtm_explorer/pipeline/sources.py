"""Where a project's text comes from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import rtm
from rtm.progress import Progress
from rtm_explorer.storage.project import Project
from sample_corpora import CATALOGUE, Sample

if TYPE_CHECKING:
    from rtm.reading import File, Reading

EDITION = "edition"
"""The entry that changes whenever files are added or removed, which renumbers the documents."""


class TextSource(Protocol):
    @property
    def identity(self) -> Any:
        """JSON that changes whenever the text does."""

    def read(self, settings: rtm.ReadSettings, progress: Progress) -> Reading: ...


@dataclass(frozen=True)
class SampleSource:
    name: str

    @property
    def identity(self) -> Any:
        return {"sample": self.name}

    @property
    def sample(self) -> Sample:
        if self.name not in CATALOGUE:
            raise rtm.InputError(f"There is no sample {self.name!r}. Try: {', '.join(CATALOGUE)}.")
        return CATALOGUE[self.name]

    def read(self, settings: rtm.ReadSettings, progress: Progress) -> Reading:
        from rtm.reading import Reading

        return Reading(self.sample.load())


@dataclass(frozen=True)
class UploadSource:
    """Files that the project holds, as (name, key)."""

    project: Project
    uploads: Sequence[Sequence[str]]

    @classmethod
    def keep(cls, project: Project, files: Iterable[File]) -> UploadSource:
        return cls(project, [[file.name, project.add_upload(file.data)] for file in files])

    @property
    def identity(self) -> Any:
        return {"uploads": self.uploads}

    def files(self) -> list[File]:
        from rtm.reading import File

        return [File(name, self.project.upload(key)) for name, key in self.uploads]

    def read(self, settings: rtm.ReadSettings, progress: Progress) -> Reading:
        return rtm.read_documents(self.files(), settings, progress)


@dataclass(frozen=True)
class PathSource:
    """For the command line alone. No project can name one, so no visitor can name a path."""

    paths: Sequence[Path]

    @property
    def identity(self) -> Any:
        return {"paths": [str(path) for path in self.paths]}

    def read(self, settings: rtm.ReadSettings, progress: Progress) -> Reading:
        return rtm.read_documents(self.paths, settings, progress)


def source_of(project: Project) -> TextSource:
    identity = project.get("source")
    if "sample" in identity:
        return SampleSource(identity["sample"])
    return UploadSource(project, identity["uploads"])
