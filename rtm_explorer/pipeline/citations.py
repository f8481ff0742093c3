"""What a project's quotations cite, in every view, table and report."""

from collections.abc import Sequence
from itertools import groupby

from rtm.corpus import Corpus
from rtm.document import Document
from rtm.explore.citing import citable_columns, citation, usual_columns
from rtm.explore.quoting import speaker_label, turns_within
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


def cite(document: Document, start: int, stop: int, cited: Sequence[str]) -> str:
    """It names a speaker only if the words are all theirs."""
    turns = turns_within(document, start, stop)
    return citation(document, cited, start if len({t.speaker for t in turns}) == 1 else None)


def quotation(document: Document, start: int, stop: int, cited: Sequence[str]) -> str:
    source = cite(document, start, stop, cited)
    if lines := dialogue(document, start, stop):
        return f"{lines}\n({source})"
    return f"“{document.text[start:stop]}” ({source})"


def dialogue(document: Document, start: int, stop: int) -> str:
    """A line for each speech, with its speaker. Nothing unless several people speak."""
    turns = turns_within(document, start, stop)
    speeches = [list(run) for _, run in groupby(turns, lambda turn: turn.speaker)]
    if len(speeches) < 2:
        return ""
    return "\n".join(
        f"{speaker_label(run[0])}: "
        f"“{' '.join(document.text[max(t.start, start) : min(t.end, stop)] for t in run)}”"
        for run in speeches
    )
