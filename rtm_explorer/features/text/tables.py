"""The import report and the list of documents."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

import rtm
from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.reading import Report
from rtm.reading.report import Note
from rtm.text import LANGUAGES, Fate, token_fates
from rtm_explorer.pipeline import steps

if TYPE_CHECKING:
    import pandas as pd

    from rtm_explorer.pipeline.analysis import Analysis

FATE_NAMES = {
    Fate.MODELLED: "Modelled",
    Fate.STOP_WORD: "Stop words",
    Fate.RARE: "Rare words",
    Fate.NUMBER: "Numbers",
    Fate.MARKUP: "Links and tags",
    Fate.EXCLUDED_WORD: "Words you left out",
    Fate.EXCLUDED_PHRASE: "Phrases you left out",
    Fate.EXCLUDED_SPEAKER: "Speakers you left out",
    Fate.SPEAKER_LABEL: "Speakers' names and times",
    Fate.SPOKEN_NAME: "Speakers' names, as spoken",
    Fate.FILLER: "Conversational filler",
}
_EXAMPLES = 8
_MOST_NAMED = 10
_NUMBERED = re.compile(r"(\w+)s ((?:\d+(?:–\d+)?(?:, |$))+)")
"""A note's place, as `rtm.reading.report.places` words it."""

fates = remembered(token_fates)


@remembered
def summary(corpus: rtm.Corpus) -> dict[str, str]:
    preparation = corpus.preparation or rtm.Preparation(units="symbols")
    figures = {
        "Documents": f"{len(corpus):,}",
        f"{preparation.units.capitalize()} read": f"{corpus.n_tokens:,}",
        "Modelled": f"{len(corpus.content.words):,}",
        "Vocabulary": f"{(~corpus.is_stop).sum():,}",
        "Passages": f"{corpus.n_passages:,}",
    }
    if preparation.units == "words":
        figures["Language"] = LANGUAGES[str(preparation.language)]
    years = [document.year for document in corpus.documents if document.year]
    if years:
        figures["Years"] = "–".join(map(str, dict.fromkeys((min(years), max(years)))))
        if len(years) < len(corpus):
            figures["Undated"] = f"{len(corpus) - len(years):,}"
    return figures


def how_read(report: Report) -> str:
    """Such as "Read 1 file (utf-8). Text from “body”, dates from “year”." """
    encodings = f" ({', '.join(report.encodings)})" if report.encodings else ""
    sentences = [f"Read {plural(report.n_files, 'file')}{encodings}."]
    parts: dict[str, list[str | None]] = {
        "Text": [name for table in report.tables for name in table.texts],
        "Names": [table.id for table in report.tables],
        "Dates": [table.date for table in report.tables],
    }
    for label, names in parts.items():
        if columns := list(dict.fromkeys(filter(None, names))):
            noun = "columns" if columns[1:] else "column"
            sentences.append(f"{label} from the {noun} “{'”, “'.join(columns)}”.")
    return " ".join(sentences)


def notes(corpus: rtm.Corpus, report: Report, brief: bool = False) -> list[tuple[str, str, str]]:
    """(what, status, why) for each file, row or document that was left out or is worth a look.

    With `brief`, a long list of rows or documents gives its first few and its count.
    """
    rows = [
        ((_briefly(note) if brief else note).where, status, note.reason)
        for status, listed in (("Left out", report.left_out), ("Kept", report.notes))
        for note in listed
    ]
    if names := _emptied(corpus):
        what = f"Document{'s' * (len(names) > 1)} {', '.join(names)}"
        if brief and len(names) > _MOST_NAMED:
            what = _counted("document", len(names), names[:_MOST_NAMED], _MOST_NAMED)
        rows.append((what, "Kept", "No words left to model. Name, date and metadata stay."))
    return rows


def _briefly(note: Note) -> Note:
    match = _NUMBERED.fullmatch(note.place)
    runs = match[2].split(", ") if match else []
    if match is None or len(runs) <= _MOST_NAMED:
        return note
    sizes = [int(run.split("–")[-1]) - int(run.split("–")[0]) + 1 for run in runs]
    place = _counted(match[1], sum(sizes), runs[:_MOST_NAMED], sum(sizes[:_MOST_NAMED]))
    return Note(note.source, place, note.reason)


def _counted(noun: str, total: int, named: list[str], n_named: int) -> str:
    return f"{plural(total, noun)}: {', '.join(named)} and {total - n_named:,} more"


@remembered
def _emptied(corpus: rtm.Corpus) -> list[str]:
    empty = np.flatnonzero(np.diff(corpus.content.document_starts) == 0).tolist()
    return [corpus.documents[index].id for index in empty]


@remembered
def word_classes(corpus: rtm.Corpus) -> list[tuple[str, int, str]]:
    """(kind, uses, commonest forms) for each reason that kept words from the models."""
    size = len(corpus.forms)
    cells = fates(corpus) * np.int64(size) + corpus.token_form
    counts = np.bincount(cells, minlength=len(Fate) * size).reshape(len(Fate), size)
    names = dict(FATE_NAMES)
    if corpus.preparation:
        names[Fate.RARE] = f"Used under {corpus.preparation.min_word_count} times"
    return [
        (names[fate], int(counts[fate].sum()), _commonest(corpus, counts[fate]))
        for fate in Fate
        if fate != Fate.MODELLED and counts[fate].any()
    ]


def _commonest(corpus: rtm.Corpus, counts: Ints) -> str:
    used = np.flatnonzero(counts)
    top = used[np.argsort(-counts[used], kind="stable")[:_EXAMPLES]]
    return ", ".join(corpus.forms[form] for form in top)


@remembered
def speakers(corpus: rtm.Corpus) -> list[str]:
    """Those with most turns first."""
    turns = Counter(turn.speaker for document in corpus.documents for turn in document.turns)
    return [speaker for speaker, _ in turns.most_common() if speaker]


def stop_word_models(analysis: Analysis) -> str:
    """The names of the models that were trained on stop words too, or nothing."""
    return " and ".join(model.title for model in analysis.models_of_stop_words())


def left_out(analysis: Analysis) -> pd.DataFrame:
    """The whole import report."""
    import pandas as pd

    corpus, report = analysis.corpus, analysis[steps.READING].report
    rows = notes(corpus, report)
    stop_status = f"Modelled only by {by}" if (by := stop_word_models(analysis)) else "Not modelled"
    rows += [("Reading", "Undecided", question.text) for question in report.questions]
    rows += [
        (
            kind,
            stop_status if kind == FATE_NAMES[Fate.STOP_WORD] else "Not modelled",
            f"{plural(uses, 'use')}, such as {examples}",
        )
        for kind, uses, examples in word_classes(corpus)
    ]
    return pd.DataFrame(rows, columns=["what", "status", "why"])


def documents(corpus: rtm.Corpus) -> pd.DataFrame:
    import pandas as pd

    facts = pd.DataFrame(
        {
            "document": [document.id for document in corpus.documents],
            "date": [document.date for document in corpus.documents],
            "words": np.diff(corpus.document_starts),
            "modelled words": np.diff(corpus.content.document_starts),
            "passages": np.diff(corpus.document_passages),
        }
    )
    metadata = pd.DataFrame([document.metadata for document in corpus.documents])
    metadata = metadata.rename(columns={name: f"{name} (metadata)" for name in facts})
    return pd.concat([facts, metadata], axis=1)
