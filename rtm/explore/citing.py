"""What a quotation cites: its document, the columns that describe that, and its speaker."""

from collections.abc import Sequence

from rtm._core.memo import remembered
from rtm._core.wording import shortened
from rtm.corpus import Corpus
from rtm.document import Document
from rtm.errors import InputError
from rtm.explore import groups
from rtm.explore.quoting import clock, turn_at

_USUAL_COLUMNS = 3
_LONGEST_USUAL_VALUE = 60
_LONGEST_VALUE = 200


@remembered
def citable_columns(corpus: Corpus) -> list[str]:
    """The metadata columns, but for those that only repeat a document's name or date."""
    return [
        name
        for name in groups.columns(corpus)
        if any(d.metadata.get(name, "") not in ("", d.id, d.date) for d in corpus.documents)
    ]


@remembered
def usual_columns(corpus: Corpus) -> list[str]:
    """The first few with short values. Those that tell documents apart are preferred."""
    values = {
        name: {document.metadata.get(name, "") for document in corpus.documents}
        for name in citable_columns(corpus)
    }
    short = [name for name in values if max(map(len, values[name])) <= _LONGEST_USUAL_VALUE]
    best = sorted(short, key=lambda name: len(values[name]) == 1)[:_USUAL_COLUMNS]
    return [name for name in short if name in best]


def checked_columns(corpus: Corpus, columns: str | Sequence[str] | None) -> list[str]:
    """None stands for the usual ones."""
    if columns is None:
        return usual_columns(corpus)
    chosen, known = [columns] if isinstance(columns, str) else list(columns), groups.columns(corpus)
    for name in chosen:
        if name not in known:
            others = f"Choose from {', '.join(known)}." if known else "The documents have none."
            raise InputError(f"There is no column “{name}” to cite. {others}")
    return chosen


def details(document: Document, columns: Sequence[str], offset: int | None = None) -> list[str]:
    """What follows a document's name: its date, some columns, and who speaks at `offset`."""
    parts = [document.date] if document.date and document.date != document.id else []
    for name in columns:
        if value := " ".join(document.metadata.get(name, "").split()):
            parts.append(f"{name}: {shortened(value, _LONGEST_VALUE)}")
    if offset is not None and (turn := turn_at(document, offset)):
        labelled = (("speaker: ", turn.speaker), ("at ", clock(turn.start_time)))
        parts += [label + value for label, value in labelled if value]
    return parts


def citation(document: Document, columns: Sequence[str], offset: int | None = None) -> str:
    return ", ".join([document.id, *details(document, columns, offset)])
