"""Every view of every page, with its downloads, on texts and settings that are nearly empty."""

import json
from itertools import product
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from rtm.executors import connect
from rtm.explore.groups import axes
from rtm.reading import File
from rtm_explorer.kit import component, frame, session
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel
from sample_corpora import CATALOGUE
from tests.rtm_explorer.codes.coded import code

PAGES = Path(__file__).parents[2] / "pages"
LINES = [
    "Red apples grow on red trees.",
    "Blue boats sail on blue water.",
    "Red boats hold apples.",
]
SPOKEN = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>{}\n\n01:05.000 --> 01:09.000\n<v Bo>{}\n"


def plain(text):
    return [File("text.txt", text.encode())]


def table(*rows):
    return [File("rows.csv", "\n".join(["date,text,group", *rows]).encode())]


TEXTS = {
    "two words": plain("apples boats"),
    "one word repeated": plain("apples " * 500),
    "empty ends": table("2001,?!,a", *(f"200{n},{LINES[n]},b" for n in range(3)), "2009,the of,"),
    "partly dated": table(f"2001,{LINES[0]},a", f",{LINES[1]},a", f"2003-04-05,{LINES[2]},b"),
    "subtitles": [File("talk.vtt", SPOKEN.format(*LINES).encode())],
}

FAR = 10**6
PAST_THE_END = {
    "document": FAR,
    "topic": FAR,
    "step": FAR,
    "rule": FAR,
    "topics_page": FAR,
    "topics_group": ["document", None, FAR],
    "topics_compared": [0, FAR],
    "reader_focus": [FAR, FAR + 1],
    "reader_marks": FAR,
    "map_word": "gone",
    "tree_token": FAR,
    "tree_length": FAR,
    "filter_part": [0, FAR],
    "changes_part": FAR,
    "codes_cursor": [FAR, "gone", FAR],
    "codes_gathered": ["gone"],
    "codes_filters": [["column:gone", None, ["a"]], ["document", None, ["gone"]]],
}


def views(analysis):
    """Each page, and the session state that opens one of its views."""
    corpus = analysis.corpus
    word = corpus.vocabulary[corpus.content.words[0]]
    for tab in ("report", "documents", "reading", "preparation", "renaming", "files"):
        yield "text", {f"text-tab-{analysis.project.id}": tab}
    for state in ({}, {"at_grammar_units": "characters"}, {"at_grammar_text": "?!"}):
        yield "grammar", state
    for view in ("overview", "map", "document", "search"):
        yield "topics", {"at_topics_view": view}
    for kind in ("words", "documents"):
        yield "topics", {"at_topics_view": "map", "at_map": kind}
    for axis in axes(corpus):
        for view in ("topic", "trends", "search"):
            yield "topics", {"at_topics_view": view, "at_topics_axis": axis, "at_search": word}
        yield "topics", {"at_topics_view": "map", "at_map": "groups", "at_topics_axis": axis}
    for shape in ("tree", "links"):
        yield "topics", {"at_topics_view": "search", "at_search": word, "at_search_shape": shape}
    for state in ({"at_tree_tab": "transitions"}, {"at_tree_text": "?!"}, {"at_tree_text": "Zzz"}):
        yield "trees", state
    for context in ("mixture", "lda", "plain"):
        yield "particles", {"at_filter_context": context}
    for method in ("default", "dm-words", "lda", "texttiling"):
        yield "changes", {"at_changes_method": method}
    for view in ("code", "suggest", "gather", "codebook"):
        yield "codes", {"at_codes_view": view}
    for shape, axis in [("together", ""), *product(("counts", "shares"), axes(corpus))]:
        yield "codes", {"at_codes_view": "compare", "at_codes_shape": shape, "at_codes_axis": axis}
    yield "changes", {"at_changes_view": "all"}
    yield "changes", {"at_changes_view": "join"}
    yield "changes", {"at_changes_view": "join", "at_changes_texts": ["The", "Zzz"]}


def script(path):
    import runpy

    runpy.run_path(path)


def press_download(key, file):
    assert file is None or file.make()


@pytest.fixture
def faults(monkeypatch):
    """Draws every view, presses its downloads, and returns what went wrong."""
    drawn = []

    def mount(key, data, **_):
        drawn.extend(json.loads(line, parse_constant=pytest.fail) for line in data.split(b"\n"))

    monkeypatch.setattr(st.components.v2, "component", lambda *_, **__: mount)
    monkeypatch.setattr(component, "_offer", press_download)
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)
    monkeypatch.setattr(frame, "header", lambda *_: None)
    monkeypatch.setattr(session, "active_jobs", list)

    def faults(analysis, only=None, **place):
        monkeypatch.setattr(session, "analysis", lambda: Analysis(analysis.project))
        found = []
        for page, state in views(analysis):
            if only and page not in only:
                continue
            app = AppTest.from_function(script, args=[str(PAGES / f"{page}.py")])
            for key, value in ({f"at_{k}": v for k, v in place.items()} | state).items():
                app.session_state[key] = value
            errors = app.run(timeout=300).exception
            found += [(page, state, error.message, error.stack_trace[-2:]) for error in errors]
        assert drawn
        return found

    return faults


def retrained(analysis, step, **values):
    changes = {step: analysis.settings(step).replace(**values)}
    requests.apply(analysis.project, changes, steps.EVERY_MODEL, connect(), lambda *_: None)
    return Analysis(analysis.project)


@pytest.mark.parametrize("name", TEXTS)
def test_a_tiny_text_shows_on_every_page(faults, analyse, name):
    assert faults(analyse(TEXTS[name]), document=0) == []


@pytest.mark.parametrize("text", [*TEXTS.values(), *CATALOGUE])
def test_what_was_stored_passes_the_checks_on_loading(analyse, text):
    analysis = analyse(text)
    assert all(analysis[step].is_consistent() for step in (steps.CORPUS, *steps.EVERY_MODEL))


@pytest.mark.parametrize("name", TEXTS)
def test_a_tiny_text_can_be_coded(faults, analyse, name):
    analysis = analyse(TEXTS[name])
    code(analysis.project, "apples", "Fruit > Apples")
    code(analysis.project, " ", "Gaps")
    assert faults(analysis, ("codes",), **PAST_THE_END) == []


def test_a_saved_place_may_lie_past_the_end_of_the_text(faults, analyse):
    assert faults(analyse(TEXTS["empty ends"]), **PAST_THE_END) == []


@pytest.mark.parametrize("values", [{"n_topics": 1}, {"n_topics": 30}, {"preset": "paper"}])
def test_any_model_can_be_read(faults, analyse, values):
    analysis = retrained(analyse(TEXTS["empty ends"]), steps.RTM, **values)
    assert faults(analysis, ("topics", "trees"), document=1) == []


def test_every_topic_may_be_hidden(faults, analyse):
    named = NamedModel(analyse(TEXTS["partly dated"]), "rtm")
    for topic in range(len(named.styles)):
        named.edits.save(topic, hidden=True)
    assert faults(named.analysis, ("topics", "trees", "changes")) == []
