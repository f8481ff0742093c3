"""The columns that a project's quotations cite, in every view, table and report."""

from collections.abc import Sequence

from rtm.corpus import Corpus
from rtm.explore.citing import citable_columns, usual_columns
from rtm_explorer.storage.project import Project

_KEY = "cited-columns"


def cited_columns(project: Project, corpus: Corpus) -> list[str]:
    """Those that the user chose and the text still has, or the usual ones until they choose."""
    chosen = project.get(_KEY)
    if not isinstance(chosen, list):
        return usual_columns(corpus)
    return [name for name in chosen if name in citable_columns(corpus)]


def cite_columns(project: Project, columns: Sequence[str]) -> None:
    project.set(_KEY, list(columns))
