"""A collection's subjects as data: what to learn them from, their segments and their tables."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from filters.hidden_markov.labelling import count_moves
from rtm._core.arrays import Ints
from rtm.document import Document
from rtm.explore.citing import citation
from rtm.explore.quoting import speaker_label, turns_within
from rtm_explorer import models
from rtm_explorer.features.changes.collection import Segments, collection
from rtm_explorer.pipeline import steps, subject_settings
from rtm_explorer.pipeline.analysis import Analysis, Changes
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.corrections import corrections_of, project_method
from rtm_explorer.pipeline.named_subjects import NamedSubjects

NOTHING_RECURS = (
    "No subjects recur clearly across these documents, so each keeps the boundaries that it has by "
    "itself. The subjects only group segments with similar words."
)
_LISTED_WORDS = 10


def are_in_use(analysis: Analysis) -> bool:
    return project_method(analysis) == models.SUBJECTS.id and analysis.has(steps.SUBJECTS)


def corrected_entries(analysis: Analysis) -> tuple[str, ...]:
    """The documents that stay as the user corrected them, for the setting `corrected`."""
    corpus, entries = analysis.corpus, []
    for document, corrected in sorted(corrections_of(analysis).documents.items()):
        if corrected.kept is not None:
            offsets = {0, *corrected.own, *(set(corrected.kept) - corrected.judged)}
            entries.append(subject_settings.entry(corpus, document, sorted(offsets)))
    return tuple(sorted(entries))


def learning(analysis: Analysis, settings: Any) -> Changes:
    """The changes under which `steps.SEGMENTS` comes from subjects learned with these settings."""
    return {
        steps.SUBJECTS: settings.replace(corrected=corrected_entries(analysis)),
        steps.SEGMENTS: analysis.settings(steps.SEGMENTS).replace(context=models.SUBJECTS.id),
    }


def segments(analysis: Analysis) -> Segments:
    """Every segment with its subject, also while the project's method is another."""
    if are_in_use(analysis) and analysis.has(steps.SEGMENTS):
        return collection(analysis)
    named = NamedSubjects(analysis)
    return collection(analysis, found=named.model.segments_.segmentations)._replace(named=named)


def moves(found: Segments) -> Ints:
    """How often each subject is followed by each."""
    return count_moves(found.documents, found.subjects(), len(found.subject_styles))


def spans(found: Segments, subject: int) -> list[tuple[int, int, int]]:
    """The document of each of a subject's segments, and its offsets without the space around."""
    starts, own = [*found.starts(), 0], []
    for index in np.flatnonzero(found.subjects() == subject).tolist():
        document, start = int(found.documents[index]), starts[index]
        text = found.corpus.documents[document].text[start : starts[index + 1] or None]
        own.append((document, start + len(text) - len(text.lstrip()), start + len(text.rstrip())))
    return own


def quoted(document: Document, start: int, end: int) -> str:
    """With its speakers, also where the text itself does not name them."""
    lines = []
    for turn in turns_within(document, start, end):
        said = document.text[max(turn.start, start) : min(turn.end, end)]
        lines.append(": ".join(filter(None, (speaker_label(turn), said))))
    return "\n".join(lines) or document.text[start:end]


def subject_text(analysis: Analysis, subject: int) -> pd.DataFrame:
    """A row for each segment of one subject."""
    found, corpus = segments(analysis), analysis.corpus
    cited, name = cited_columns(analysis.project, corpus), found.subject_styles[subject].name
    rows = [
        (name, each.id, citation(each, cited), start, end, quoted(each, start, end))
        for document, start, end in spans(found, subject)
        for each in [corpus.documents[document]]
    ]
    return pd.DataFrame(
        rows, columns=["subject_name", "document", "citation", "start", "end", "text"]
    )


def subject_table(analysis: Analysis) -> pd.DataFrame:
    """A row for each subject. Needs `steps.SUBJECTS`."""
    found, words = segments(analysis), NamedSubjects(analysis).words
    styles, subjects, sizes = found.subject_styles, found.subjects(), found.words()
    each = [subjects == subject for subject in range(len(styles))]
    return pd.DataFrame(
        {
            "subject": [style.number for style in styles],
            "name": [style.name for style in styles],
            "documents": [len(np.unique(found.documents[own])) for own in each],
            "segments": [int(own.sum()) for own in each],
            "share of words": [sizes[own].sum() / max(sizes.sum(), 1) for own in each],
            "words": [", ".join(list(top)[:_LISTED_WORDS]) for top in words],
        }
    )


def transition_table(analysis: Analysis) -> pd.DataFrame:
    """A row for each subject and each that ever follows it. Needs `steps.SUBJECTS`."""
    found = segments(analysis)
    counts, names = moves(found), np.array([style.name for style in found.subject_styles], object)
    before, after = np.nonzero(counts)
    return pd.DataFrame(
        {
            "subject": before + 1,
            "name": names[before],
            "next": after + 1,
            "next_name": names[after],
            "times": counts[before, after],
            "share": counts[before, after] / counts.sum(axis=1)[before],
        }
    )
