"""Re-Pair's steps, played in the browser."""

from typing import Any

import streamlit as st
from pydantic import NonNegativeInt

from rtm_explorer.features.grammar.merges import STEPS, merges
from rtm_explorer.features.grammar.on_the_spot import ShownGrammar
from rtm_explorer.kit import place
from rtm_explorer.kit.component import browser_view

_KEY = "grammar-player"
_STEPS_BACK = 20


def show(source: ShownGrammar) -> None:
    grammar, state = source.grammar, st.session_state
    if _KEY not in state or state.get("_player-grammar") != id(grammar):
        state["_player-grammar"] = id(grammar)
        go_to(min(place.get("at_step", NonNegativeInt, 0), len(grammar.rules)))
    first = max(0, min(state["_player-first"], len(grammar.rules) - STEPS))
    data = {**merges(grammar, first), "units": source.units, "jump": state["_player-jump"]}
    browser_view("grammar/player", data, _KEY, _on_event)


def go_to(step: int) -> None:
    """Move the player from outside. It is not told of its own moves, which would redraw it."""
    jumps = st.session_state.get("_player-jump", {"number": 0})["number"]
    st.session_state["_player-jump"] = {"number": jumps + 1, "step": step}
    st.session_state["at_step"] = step
    _load(step)


def _load(step: int) -> None:
    st.session_state["_player-first"] = 0 if step < STEPS else step - _STEPS_BACK


def _on_event(event: dict[str, Any]) -> None:
    st.session_state["at_step"] = max(int(event["step"]), 0)
    if "needs" in event:
        _load(int(event["needs"]))
    if "rule" in event:
        st.session_state["at_rule"] = int(event["rule"])
