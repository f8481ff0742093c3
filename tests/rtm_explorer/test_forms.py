"""Forms, places and the pages' shared parts, without a browser."""

from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import rtm
from rtm.reading import File
from rtm_explorer.features.text import tables
from rtm_explorer.kit import callbacks, frame, place, session
from rtm_explorer.kit.short_names import short_names
from rtm_explorer.pipeline import steps


def slow_form():
    """A press is stored only when the test says so, as by a job that takes a while."""
    import streamlit as st

    import rtm
    from rtm_explorer.kit import forms

    state = st.session_state
    with forms.SettingsForm("test", state.setdefault("stored", rtm.Preparation())) as form:
        form.fields("min_word_count", "max_word_share")
        form.button("Apply", state.setdefault("pressed", []).append)


@pytest.fixture
def form():
    return AppTest.from_function(slow_form, default_timeout=300).run()


def enter(form, text, press=True):
    form.text_input[0].set_value(text)
    (form.button[0].click() if press else form).run()


def store(form, **values):
    form.session_state.stored = rtm.Preparation(**values)
    return form.run().text_input[0].value


@pytest.mark.parametrize(("text", "value"), [(" 12 ", 12), ("1,000", 1000), ("", None)])
def test_a_number_is_read_as_people_write_it(form, text, value):
    enter(form, text)
    assert [each.min_word_count for each in form.session_state.pressed] == [value]


@pytest.mark.parametrize(
    ("text", "reason"), [("0", "at least 1"), ("2.7", "a whole number"), ("ten", "a whole number")]
)
def test_a_bad_entry_is_refused_by_its_label_until_it_is_changed(form, text, reason):
    enter(form, text)
    assert not form.session_state.pressed
    (message,) = form.get("html")
    assert f"“Fewest uses of a word” cannot be {text}: it must be {reason}." in message.proto.body
    enter(form, "3", press=False)
    assert not form.get("html")


def test_the_end_of_a_job_leaves_what_was_typed_since(form):
    enter(form, "12")
    enter(form, "15")
    enter(form, "", press=False)
    assert store(form, min_word_count=12) == store(form, min_word_count=15) == ""


def test_a_field_follows_only_its_own_setting_when_that_is_changed_elsewhere(form):
    enter(form, "7", press=False)
    assert store(form, max_word_share=0.5) == "7"
    assert form.text_input[1].value == "0.5"
    assert store(form, min_word_count=20) == "20"


def test_a_callback_that_was_cut_short_is_finished_once(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})
    tries = []

    def action():
        tries.append(None)
        if len(tries) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        callbacks.lasting(action)()
    callbacks.finish()
    callbacks.finish()
    assert len(tries) == 2


@pytest.mark.parametrize(
    "pattern",
    [
        "Wellbeing study 2024 interview transcript participant {} final version",
        "{} was the first to be interviewed for the wellbeing study",
        "archive/project/wave {}/transcripts/anonymised/second checking/part {}",
        "日本語の長い名前がここに続いていてなかなか終わらない記録の第{}回目のインタビュー全文です",
    ],
)
def test_long_names_are_cut_to_what_tells_them_apart(pattern):
    names = sorted({pattern.format(a, b) for a in (1, 2, 31) for b in "xy"})
    short = short_names([*names, "brief"], 28)
    assert len(set(short)) == len(short)
    assert max(map(len, short)) <= 30
    assert short[-1] == "brief"
    assert all("…" in name for name in short[:-1])


def test_a_long_list_of_rows_gives_its_count(analyse):
    rows = [f"{n},{'' if n % 3 else 'Red boats hold red apples.'}" for n in range(300)]
    analysis = analyse([File("rows.csv", "\n".join(["id,text", *rows]).encode())])
    report = analysis[steps.READING].report
    brief, whole = (tables.notes(analysis.corpus, report, flag)[0][0] for flag in (True, False))
    assert brief.startswith("rows.csv, 200 ")
    assert brief.endswith("and 180 more")
    assert whole.endswith("300–301")


PAGES = Path(__file__).parents[2] / "pages"
PLACES = (
    "document step rule phrase_query phrase_order grammar_units grammar_text word "
    "filter filter_part filter_context filter_particles filter_memory"
).split()


def page(name):
    import runpy

    runpy.run_path(f"{name}.py")


@pytest.mark.parametrize("value", [None, -3, 2.5, "?", [], ["x", -1], [0, "x"], {"rate": 7}])
def test_a_saved_place_of_any_type_opens_the_page(analyse, monkeypatch, value):
    analysis = analyse("tale")
    monkeypatch.setattr(session, "analysis", lambda: analysis)
    monkeypatch.setattr(session, "active_jobs", list)
    monkeypatch.setattr(frame, "header", lambda *_: None)
    monkeypatch.setattr(st.components.v2, "component", lambda *_, **__: lambda **_: None)
    for name in ("grammar", "particles"):
        app = AppTest.from_function(page, args=[str(PAGES / name)], default_timeout=300)
        for key in PLACES:
            app.session_state[f"at_{key}"] = value
        assert not app.run().exception


def test_a_label_that_has_since_changed_is_no_new_choice(monkeypatch):
    state, widget = {"at_topic": 7}, {}
    monkeypatch.setattr(st, "session_state", state)
    monkeypatch.setattr(st, "selectbox", lambda *_, **options: widget.update(options))
    place.select("Topic", [4, 7], "at_topic")
    for sent, saved in ("7 · old name", 7), (0, 4):
        state[widget["key"]] = sent
        widget["on_change"]()
        assert state["at_topic"] == saved
