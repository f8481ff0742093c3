"""Getting each page's first view ready before it is asked for, in the server and in the browser."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import streamlit as st

import filters
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.project import Project
from rtm_explorer.ui import session
from rtm_explorer.ui.component import browser_view
from rtm_explorer.ui.hosting import BROWSER_FOLDER, service

_WIDGETS = (
    *("TextInput", "Selectbox", "NumberInput", "Slider", "Checkbox", "Multiselect"),
    *("DownloadButton", "FileUploader", "StreamlitSyntaxHighlighter"),
)
"""Streamlit loads each of these scripts when a page first uses it."""


def prepare(project: Project) -> None:
    """Acts once for each set of results."""
    state = st.session_state
    results = (project.id, project.last_held())
    if state.get("_prepared") != results and not session.active_jobs():
        state["_prepared"] = results
        work = first_views(Analysis(project), state.get("at_document"))
        service().idle.submit(project.workspace.owner, work)


def load_scripts() -> None:
    """On a tab's first page, have the browser fetch the views' scripts while it is idle."""
    if "_scripts-asked" not in st.session_state:
        st.session_state["_scripts-asked"] = True
        browser_view("kit/preload", _scripts(), "rtm-preload")


@cache
def _scripts() -> list[str]:
    static = Path(st.__file__).with_name("static")
    widgets = [path for name in _WIDGETS for path in static.glob(f"static/js/{name}.*.js")]
    views = sorted(BROWSER_FOLDER.rglob("*.js"))
    return [
        *(path.relative_to(static).as_posix() for path in widgets),
        *(path.relative_to(BROWSER_FOLDER.parent).as_posix() for path in views),
    ]


def first_views(analysis: Analysis, document: int | None) -> Iterator[object]:
    """Each of these is `remembered`, and is called here as its page calls it by default."""
    from rtm_explorer.changes import collection, methods, topic_mix
    from rtm_explorer.figures.grammar.merges import merges
    from rtm_explorer.figures.particles import replay_view
    from rtm_explorer.figures.topics.sparklines import sparklines
    from rtm_explorer.replay import replay, stretch_of
    from rtm_explorer.tables import grammar as grammar_tables
    from rtm_explorer.tables import trees
    from rtm_explorer.tables.topics import summary
    from rtm_explorer.ui import document_picker, training

    if not all(map(analysis.has, steps.EVERY_MODEL)):
        return
    yield (corpus := analysis.corpus)
    document = document_picker.resolve(corpus, document)
    yield merges(analysis[steps.GRAMMAR], 0)
    yield grammar_tables.find_phrases(analysis[steps.GRAMMAR], "", "Key phrases")
    for name, step in steps.TOPIC_MODELS.items():
        yield analysis.topic_styles(name)
        yield training.summary(analysis[step])
    model, mixture = analysis[steps.RTM], analysis[steps.MIXTURE]
    yield training.typical_words(mixture, corpus)
    yield summary.headline(model, 0)
    yield summary.coherences(model)
    yield sparklines(model)
    yield trees.ambiguous_words(model)
    if len(corpus.word_ids(document)):
        yield (stretch := stretch_of(corpus, mixture, "mixture", document, 0))
        truth = analysis.sample.truth if analysis.sample else None
        yield replay_view(replay(stretch, filters.FilterSettings(), False), truth)
        yield methods.find(analysis, corpus, document, methods.DEFAULT, None)
    segments = collection.collection(analysis)
    yield segments.keywords()
    yield segments.topics(topic_mix.Topics.of(analysis, "rtm"))
