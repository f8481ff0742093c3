"""Meaning in a project: its choice of model, the download, and the vectors that it keeps.

Library code calls `rtm.meaning.encode` and knows nothing of projects. Every step runs inside
`working` and every page inside `viewing`, which give it the project's vectors and forbid downloads.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import rtm
from rtm.meaning.catalogue import EncoderId, offer_of
from rtm.meaning.use import Phase, using
from rtm_explorer.storage.project import Project
from rtm_explorer.storage.store import LOCAL_OWNER
from rtm_explorer.storage.vectors import ProjectVectors

if TYPE_CHECKING:
    from rtm.executors import Executor

Choice = bool | str
"""As a setting holds it: True for the model that suits the language, or a name, or a folder."""
Report = Callable[[str, float], None]

_CHOICE, _FOR_CLASS = "meaning/choice", "meaning/for-class"
_DOING: dict[Phase, str] = {
    "downloading": "Downloading the meaning model",
    "encoding": "Reading the text for meaning",
}
_CHARACTERS_AT_ONCE = 4000
"""So much is encoded while a page is drawn. More needs a job."""


def chosen(project: Project) -> Choice | None:
    """The model that the project last used, which all of its pages then offer."""
    choice = project.get(_CHOICE)
    return choice if choice and isinstance(choice, bool | str) else None


def given_to_class(project: Project) -> str | None:
    """The model that a host chose for this project while a classroom was open."""
    name = project.get(_FOR_CLASS)
    return name if isinstance(name, str) else None


@contextmanager
def working(project: Project, executor: Executor, report: Report) -> Iterator[None]:
    """Encoding reports as a piece of work of its own, from 0 to 1."""
    with (
        ProjectVectors(project) as vectors,
        using(vectors, download=False, executor=executor, watch=_watcher(report)),
    ):
        yield


@contextmanager
def viewing(project: Project) -> Iterator[None]:
    with (
        ProjectVectors(project) as vectors,
        using(vectors, download=False, most_characters=_CHARACTERS_AT_ONCE),
    ):
        yield


def fetch(choice: Choice, corpus: rtm.Corpus | None, report: Report) -> EncoderId:
    """Download the model if need be, and try it. Only a person's click or flag leads here."""
    from rtm.meaning.loading import identify, load

    with using(download=True, watch=_watcher(report)):
        model = identify(choice, corpus or ())
        load(model)
    return model


def adopt(
    project: Project,
    choice: Choice,
    corpus: rtm.Corpus,
    work: Callable[[Choice, Executor, Report], object],
    in_classroom: bool,
    executor: Executor,
    report: Report,
) -> None:
    """The job behind a button that offers meaning. A visitor's downloads nothing."""
    if project.store.owner == LOCAL_OWNER:
        try:
            model = fetch(choice, corpus, report)
        except rtm.meaning.DownloadError as error:
            raise rtm.InputError(f"{error} All that uses words alone works as before.") from None
        if in_classroom:
            project.set(_FOR_CLASS, model.name)
    project.set(_CHOICE, choice)
    with working(project, executor, report):
        work(choice, executor, report)


def described(model: EncoderId) -> str:
    """Such as "the English model all-MiniLM-L6-v2 (91 MB)"."""
    if offer := offer_of(model):
        return f"the {offer.kind} model {model.title} ({offer.megabytes} MB)"
    return f"the model {'in the folder ' * model.is_folder}{model.title}"


def _watcher(report: Report) -> Callable[[Phase, float], None]:
    return lambda phase, done: report(_DOING[phase], done)
