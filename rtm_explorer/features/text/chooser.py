"""Choosing a sample, pasted text or files, and the one button that analyses them."""

from typing import Any

import streamlit as st

import rtm
from rtm.reading import File
from rtm.reading.limits import MAX_BYTES
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Changes
from sample_corpora import CATALOGUE

_SAMPLE, _PASTE, _FILES, _FOLDER = "A sample", "Paste text", "Upload files", "Upload a folder"
_FORMATS = (
    "Text, Markdown, Word, PDF, web pages, subtitles (.vtt, .srt), tables (.csv, .tsv, .xlsx), "
    "JSON, or a zip of them. A table that lists your files by name adds its columns to them."
)
_OPTIONS = "_text-options"


def show(project_id: str | None) -> None:
    """The boxes are keyed by the open project, so they empty once their text has become one."""
    kind = st.segmented_control(
        "Where the text comes from",
        [_SAMPLE, _PASTE, _FILES, _FOLDER],
        default=_SAMPLE,
        required=True,
        key="text-kind",
        label_visibility="collapsed",
        persist_state="session",
    )
    key = "text-sample" if kind == _SAMPLE else f"text-{kind}-{project_id}"
    if kind == _SAMPLE:
        st.radio(
            "Sample",
            list(CATALOGUE),
            format_func=lambda name: CATALOGUE[name].title,
            captions=[sample.shows for sample in CATALOGUE.values()],
            key=key,
            label_visibility="collapsed",
            persist_state="session",
        )
    elif kind == _PASTE:
        st.text_area(
            "Your text",
            key=key,
            height=300,
            placeholder="Paste a page or a whole book, in any language.",
            label_visibility="collapsed",
            persist_state="session",
        )
    else:
        many: Any = "directory" if kind == _FOLDER else True
        megabytes = min(MAX_BYTES // 10**6, st.get_option("server.maxUploadSize"))
        st.file_uploader(_FORMATS, accept_multiple_files=many, key=key, max_upload_size=megabytes)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Analyse",
            type="primary",
            width=160,
            on_click=_start,
            args=(kind, key, project_id),
            disabled=bool(session.active_jobs()),
        )
        if kind == _SAMPLE:
            literal.caption(CATALOGUE[st.session_state[key]].credit)
        else:
            _options(project_id)
    if st.session_state.pop("_text-missing", False):
        wanted = "Paste some text" if kind == _PASTE else "Add a file"
        literal.notice(f"There is nothing to analyse yet. {wanted} first.", "warning")


def _options(project_id: str | None) -> None:
    """The settings without which some texts cannot be read at all. The rest can wait."""
    options = st.popover("Options", key="text-options", on_change="rerun")
    if not options.open:
        return
    with options:
        key = f"new-{project_id}"
        reading = forms.settings_form(
            rtm.ReadSettings(), key, only=("text_column", "split", "encoding")
        )
        preparation = forms.settings_form(
            rtm.Preparation(), key, only=("units", "use_stop_words", "numbers")
        )
    if reading and preparation:
        st.session_state[f"{_OPTIONS}-{project_id}"] = {
            steps.READING: reading,
            steps.CORPUS: preparation,
        }


def _start(kind: str, key: str, project_id: str | None) -> None:
    given = st.session_state.get(key)
    changes: Changes = st.session_state.get(f"{_OPTIONS}-{project_id}", {})
    if not given:
        st.session_state["_text-missing"] = True
    elif kind == _SAMPLE:
        session.start(CATALOGUE[given].title, given)
    elif kind == _PASTE:
        # The byte order mark states the encoding, so none is guessed.
        pasted = File("Pasted text", given.encode("utf-8-sig", "replace"))
        session.start(" ".join(given[:200].split()[:6])[:40] or pasted.name, [pasted], changes)
    else:
        files = [File(upload.name, upload.getvalue()) for upload in given]
        session.start(_name(files), files, changes)


def _name(files: list[File]) -> str:
    tops = list(dict.fromkeys(file.name.lstrip("/").partition("/")[0] for file in files))
    return tops[0] if len(tops) == 1 else f"{tops[0]} and {len(tops) - 1:,} more"
