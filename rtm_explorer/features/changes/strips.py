"""Every document as a strip of segments, coloured by topic."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from rtm_explorer.features.changes import events, payload
from rtm_explorer.features.changes.collection import Segments, collection
from rtm_explorer.features.changes.methods import METHODS, project_method
from rtm_explorer.features.changes.topic_mix import Topics
from rtm_explorer.kit import downloads, forms, frame, place, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

_MOST_DOCUMENTS = 2500
_PART = "at_changes_part"


def show(analysis: Analysis, controls: "DeltaGenerator") -> None:
    from rtm_explorer.features.changes.tables import segment_rows

    if not frame.ready(analysis, [steps.SEGMENTS], "Segment every document"):
        return
    corpus, segments, name = analysis.corpus, collection(analysis), payload.model_name()
    with controls:
        _settings(analysis)
        documents = _pick_part(len(corpus))
        downloads.table("all-segments", lambda: segment_rows(segments, analysis, name), "Segments")
    starts = corpus.document_starts[documents.start : documents.stop + 1]
    first, last = np.searchsorted(segments.edges, starts[[0, -1]])
    shown = segments._replace(edges=segments.edges[first : last + 1])
    data = _data(analysis, shown, name) | {
        "names": [corpus.documents[index].id for index in documents],
        "starts": starts.tolist(),
    }
    browser_view("changes/strips", data, "changes-strips", partial(events.open_at, corpus))


def _settings(analysis: Analysis) -> None:
    with st.popover(METHODS[project_method(analysis)].title, icon=":material/tune:"):
        settings = forms.settings_form(analysis.settings(steps.SEGMENTS), "changes-settings")
        st.button(
            "Segment every document",
            type="primary",
            disabled=settings is None,
            on_click=partial(_apply, analysis, settings),
        )


def _apply(analysis: Analysis, settings: Any) -> None:
    st.session_state[events.METHOD] = None  # One document then follows the project again.
    session.apply(analysis, [steps.SEGMENTS], {steps.SEGMENTS: settings})


def _pick_part(count: int) -> range:
    parts = [range(count)[at : at + _MOST_DOCUMENTS] for at in range(0, count, _MOST_DOCUMENTS)]
    if len(parts) == 1:
        return parts[0]
    names = [f"Documents {part.start + 1:,} to {part.stop:,}" for part in parts]
    return parts[place.select("Documents", range(len(parts)), _PART, names.__getitem__, 280)]


def _data(analysis: Analysis, segments: Segments, model_name: str) -> dict[str, Any]:
    topics = Topics.of(analysis, model_name)
    names = zip(segments.marks(), segments.keywords(), strict=True)
    labels = [mark.label or keywords for mark, keywords in names]
    return {
        "edges": segments.edges.tolist(),
        "labels": labels,
        "topics": segments.topics(topics),
        "styles": [asdict(style) for style in topics.styles] if topics else [],
    }
