"""Every document as a strip of segments, coloured by topic or by subject."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from filters.segmentation.places import has_words
from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm_explorer import models
from rtm_explorer.features.changes import events, subject_panel, subjects, tables
from rtm_explorer.features.changes.collection import collection
from rtm_explorer.features.changes.methods import title_of
from rtm_explorer.features.changes.topic_mix import main_topics, trained
from rtm_explorer.kit import downloads, forms, frame, literal, place, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.short_names import short_names
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import project_method

_MOST_DOCUMENTS = 2500
_NAME_LETTERS = 20
_PART = "at_changes_part"
_CONTEXTS = {"none": "None: each text alone"} | {
    id: model.as_context or id
    for id, model in (models.CONTEXTS | {models.SUBJECTS.id: models.SUBJECTS}).items()
}


def show(analysis: Analysis, controls: AbstractContextManager[object]) -> None:
    if not frame.ready(analysis, [steps.SEGMENTS], "Segment every document"):
        return
    corpus, model_name = analysis.corpus, events.model_name()
    with controls:
        _settings(analysis)
        subject_panel.controls(analysis)
        run = _pick_part(len(corpus))
        downloads.table("all-segments", partial(tables.segments, analysis, model_name), "Segments")
    segments, named = collection(analysis, run), trained(analysis, model_name)
    corrections = segments.corrections
    with st.container():  # Always there, so that the view keeps its place and its memory.
        if corrections.unplaced:
            lost = plural(len(corrections.unplaced), "boundary", "boundaries")
            literal.notice(f"“One document” lists {lost} of yours with no place in this text.")
        if segments.named:
            subject_panel.remarks(segments.named)
    if segments.named:
        colours, styles = segments.subjects().tolist(), segments.subject_styles
    else:
        colours, styles = main_topics(named, corpus, segments.edges), named.styles if named else []
    names = [corpus.documents[index].id for index in run]
    data = {
        "edges": segments.edges.tolist(),
        "labels": segments.names(),
        "sizes": segments.words().tolist(),
        "unit": "word" if has_words(corpus) else "symbol",
        "topics": colours,
        "styles": [asdict(style) for style in styles],
        "reader": segments.named and subject_panel.READER,
        "names": names,
        "shortNames": short_names(names, _NAME_LETTERS),
        "starts": corpus.document_starts[run.start : run.stop + 1].tolist(),
        "corrected": sum(corrections.of(index).kept is not None for index in run),
    }
    browser_view("changes/strips", data, "changes-strips", partial(_receive, corpus))
    if segments.named:
        whole = segments if len(run) == len(corpus) else collection(analysis)
        subject_panel.show(segments.named, whole)


def _receive(corpus: Corpus, event: int | dict[str, int]) -> None:
    if isinstance(event, int):
        events.open_at(corpus, event)
    else:
        subject_panel.choose(event["subject"])


def _settings(analysis: Analysis) -> None:
    title, stored = title_of(project_method(analysis)), analysis.settings(steps.SEGMENTS)
    with (
        st.popover(title, icon=":material/tune:", key="changes-settings"),
        forms.SettingsForm("segments", stored) as form,
    ):
        form.field("context", _CONTEXTS)
        form.fields()
        st.caption("Documents that you have corrected stay as they are.")
        form.button("Segment every document", partial(_apply, analysis))


def _apply(analysis: Analysis, settings: Any) -> None:
    st.session_state[events.METHOD] = None  # One document then follows the project again.
    changes = {steps.SEGMENTS: settings}
    if settings.context == models.SUBJECTS.id:
        changes = {**subjects.learning(analysis, analysis.settings(steps.SUBJECTS)), **changes}
    session.apply(analysis, [steps.SEGMENTS], changes)


def _pick_part(count: int) -> range:
    parts = [range(count)[at : at + _MOST_DOCUMENTS] for at in range(0, count, _MOST_DOCUMENTS)]
    if len(parts) == 1:
        return parts[0]
    names = [f"Documents {part.start + 1:,} to {part.stop:,} of {count:,}" for part in parts]
    return parts[place.select("Documents", range(len(parts)), _PART, names.__getitem__, 330)]
