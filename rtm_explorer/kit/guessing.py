"""The one switch that hides the pages' answers, so that a class can guess before it sees."""

import streamlit as st

from rtm_explorer.kit import place

_KEY = "at_guess_first"


def switch() -> None:
    place.checkbox(
        "Guess first",
        _KEY,
        help="For a class: Topics, Trees, Particles and Changes hide their answers until asked.",
    )


def is_on() -> bool:
    on: bool = place.get(_KEY, bool, False)
    return on


def turn_off() -> None:
    st.session_state[_KEY] = False
