"""The lists of a preparation, each typed or taken from a file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

import rtm
from rtm.reading import read_word_list
from rtm.text import stop_list
from rtm.text.list_files import read_list
from rtm_explorer.kit import callbacks, forms, literal

PreparationForm = forms.SettingsForm[rtm.Preparation]

_BOX = {"height": 170, "width": 520}


def stop_words(form: PreparationForm, current: rtm.Preparation, language: str) -> None:
    """The setting is None while the box holds the language's own list."""
    standard = ", ".join(sorted(stop_list(language, current.standard_list)))

    def parse(text: str) -> tuple[str, ...] | None:
        words = read_word_list(text)
        return None if set(words) == set(read_word_list(standard)) else words

    def show(words: tuple[str, ...] | None) -> str:
        return standard if words is None else ", ".join(words)

    label = "Stop words, between commas or one a line"
    form.text("stop_words", label, current.stop_words, show, parse, True, **_BOX)
    _from_file(form, "stop_words", "Or replace them from a file", show)
    restore = callbacks.lasting(partial(form.fill, "stop_words", standard))
    st.button("Restore the standard list", on_click=restore)


def own_words(form: PreparationForm) -> None:
    """The terms and the synonyms, side by side."""
    hints = {"terms": "one a line: health care", "synonyms": "a group a line: doctor, GP"}
    for column, (setting, hint) in zip(st.columns(2), hints.items(), strict=True):
        with column:
            form.field(setting, placeholder=hint, width="stretch", height=100)
            with st.popover(f"Add {setting} from a file", type="tertiary"):
                _from_file(form, setting, "A text or CSV file", partial(_added, form, setting))


def _added(form: PreparationForm, setting: str, entries: tuple[str, ...]) -> str:
    return "\n".join(dict.fromkeys([*getattr(form.values(), setting), *entries]))


def _from_file(
    form: PreparationForm, setting: str, label: str, content: Callable[[tuple[str, ...]], str]
) -> None:
    file_key, problem_key = f"{setting}-file", f"_{setting}-problem"

    def take_file() -> None:
        if upload := st.session_state.get(file_key):
            try:
                form.fill(setting, content(read_list(setting, upload.getvalue())))
            except rtm.InputError as error:
                st.session_state[problem_key] = f"{upload.name}: {error}"

    st.file_uploader(label, key=file_key, on_change=callbacks.lasting(take_file))
    if problem := st.session_state.pop(problem_key, None):
        literal.notice(problem, "error")
