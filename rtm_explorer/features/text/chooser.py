"""Choosing a sample, pasted text or files, and the one button that analyses them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import rtm
from rtm.reading import File, formats
from rtm.reading.limits import MAX_BYTES
from rtm_explorer.kit import forms, literal, place, session
from rtm_explorer.pipeline import project_file, steps
from rtm_explorer.pipeline.analysis import Changes
from sample_corpora import CATALOGUE

_SOURCES = {
    "sample": "A sample",
    "paste": "Paste text",
    "files": "Upload files",
    "folder": "Upload a folder",
}
_FORMATS = (
    "".join(f"**{family}:** {', '.join(titles)}. " for family, titles in formats.TITLES.items())
    + "Or a zip of them. A table that lists your files by name adds its columns to them. "
    f"A saved project ({project_file.SUFFIX}) opens as it was, "
    f"and one from NVivo or the like ({project_file.REFI_PROJECT}) with its codes."
)
_SAMPLE = "text-sample"


def show() -> None:
    """The boxes belong to the open project, so they empty once their text has become one."""
    with st.container(key="text-kind"):
        source = place.segmented("Where the text comes from", _SOURCES, "text-source")
    with forms.Form(f"new-{source}") as form:
        if source == "sample":
            _sample(form)
        elif source == "paste":
            form.text(
                "text",
                "Your text",
                lines=True,
                height=300,
                placeholder="Paste a page or a whole book, in any language.",
                label_visibility="collapsed",
            )
            _buttons(form, _start_pasted)
        else:
            key = f"text-{source}-{session.project_id()}"
            uploader(_FORMATS, key, source == "folder")
            _buttons(form, lambda _, options: _start_uploads(st.session_state.get(key), options))


def uploader(label: str, key: str, is_folder: bool, **options: Any) -> None:
    many: Any = "directory" if is_folder else True
    most = min(MAX_BYTES // 10**6, st.get_option("server.maxUploadSize"))
    st.file_uploader(label, accept_multiple_files=many, key=key, max_upload_size=most, **options)


def pasted_file(text: str) -> File:
    """The byte order mark states the encoding, so none is guessed."""
    return File("Pasted text", text.encode("utf-8-sig", "replace"))


def _sample(form: forms.Form) -> None:
    chosen = st.radio(
        "Sample",
        list(CATALOGUE),
        format_func=lambda name: CATALOGUE[name].title,
        captions=[sample.shows for sample in CATALOGUE.values()],
        key=_SAMPLE,
        label_visibility="collapsed",
        persist_state="session",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        form.button("Analyse", _start_sample, width=160)
        literal.caption(CATALOGUE[chosen].credit)


def _buttons(form: forms.Form, start: Callable[[dict[str, Any], Changes], None]) -> None:
    """Options holds the settings without which some texts cannot be read. The rest can wait."""
    reading = forms.SettingsForm("new-reading", rtm.ReadSettings())
    preparation = forms.SettingsForm("new-preparation", rtm.Preparation())

    def analyse(values: dict[str, Any]) -> None:
        start(values, {steps.READING: reading.values(), steps.CORPUS: preparation.values()})

    with st.container(horizontal=True, vertical_alignment="center"):
        first = st.container(width="content")
        with st.popover("Options"):
            reading.fields("text_column", "header_row", "split", "encoding")
            preparation.fields("units", "use_stop_words", "numbers")
        with first:
            form.button("Analyse", analyse, width=160)


def _start_sample(_: dict[str, Any]) -> None:
    name = st.session_state[_SAMPLE]
    session.start(CATALOGUE[name].title, name)


def _start_pasted(values: dict[str, Any], options: Changes) -> None:
    text = values["text"]
    if not text:
        raise rtm.InputError("There is nothing to analyse yet. Paste some text first.")
    pasted = pasted_file(text)
    session.start(" ".join(text[:200].split()[:6])[:40] or pasted.name, [pasted], options)


def _start_uploads(uploads: list[Any] | None, options: Changes) -> None:
    if not uploads:
        raise rtm.InputError("There is nothing to analyse yet. Add a file first.")
    saved = next(
        (each for each in uploads if each.name.lower().endswith(project_file.SUFFIX)), None
    )
    if saved is None:
        files = [File(upload.name, upload.getvalue()) for upload in uploads]
        session.start(_name(files), files, options)
    elif len(uploads) > 1:
        raise rtm.InputError(
            f"{saved.name} is a saved project, which opens by itself. "
            "Remove it, or remove the other files."
        )
    else:
        try:
            session.switch_to(project_file.add_to(session.workspace(), saved))
        except rtm.InputError as error:
            raise rtm.InputError(f"{saved.name}: {error}") from None


def _name(files: list[File]) -> str:
    tops = list(dict.fromkeys(file.name.lstrip("/").partition("/")[0] for file in files))
    return tops[0] if len(tops) == 1 else f"{tops[0]} and {len(tops) - 1:,} more"
