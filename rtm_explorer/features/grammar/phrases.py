"""The list of phrases, and the chosen rule up close."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from pydantic import PositiveInt

import rtm
from rtm._core.arrays import Ints
from rtm.explore import search_notes
from rtm.explore.searching import find
from rtm_explorer.features.grammar import player, tables
from rtm_explorer.features.grammar.rule import USES_PER_PAGE, entries, rule_details
from rtm_explorer.kit import coding, downloads, literal, place, terms
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.pipeline import search_coding
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText

_MOST_LISTED = 100
_ORDERS: dict[tables.Order, str] = {
    "key": "Key phrases",
    "frequent": "Most frequent",
    "longest": "Longest",
}


def show(analysis: Analysis, grammar: rtm.Grammar) -> None:
    state = st.session_state
    with st.container(horizontal=True, vertical_alignment="center", key="grammar-phrases-top"):
        literal.heading("The phrases it found")
        query = place.search_box("Find a phrase", "at_phrase_query", _follow_the_list, width=220)
        order = place.segmented("Order", _ORDERS, "at_phrase_order", on_change=_follow_the_list)
        downloads.table("rules", lambda: tables.rules(grammar), "All rules")
        found, remarks = _search(grammar, query, order)
        top = int(found[0]) - grammar.n_words + 1 if len(found) else 1
        rule = min(place.get("at_rule", PositiveInt, top), len(grammar.rules))
        symbol = grammar.n_words + rule - 1
        downloads.table("rule-uses", lambda: tables.uses(grammar, symbol), f"Uses of R{rule}")
    terms.latest(analysis)
    with st.empty():  # Always there, so that the view below is not rebuilt.
        if remarks:
            literal.caption(" ".join(remarks))
    paged_rule, page = state.get("_uses-page", (None, 0))
    page = min(page * (paged_rule == rule), (int(grammar.counts[rule - 1]) - 1) // USES_PER_PAGE)
    data = {
        "listed": entries(grammar, found[:_MOST_LISTED]),
        "nFound": len(found),
        "chosen": rule_details(grammar, rule, page),
    }
    # A grammar that was made on the spot changes nothing in the project.
    if grammar.corpus is analysis.corpus:
        data["term"] = tables.as_term(grammar, symbol)
        data["coding"] = _for_coding(analysis, grammar, symbol, page)
    on_event, edits = partial(_on_event, analysis), Editable(analysis.project, "codes")
    browser_view("grammar/phrases", data, "grammar-phrases", on_event, edits=edits)


def _for_coding(analysis: Analysis, grammar: rtm.Grammar, symbol: int, page: int) -> dict[str, Any]:
    """With the `places` that a code goes to: the sentence or answer around each use on show."""
    corpus, part = analysis.corpus, slice(page * USES_PER_PAGE, (page + 1) * USES_PER_PAGE)
    extent = next(iter(search_coding.extents(corpus)))
    around = search_coding.around(corpus, tables.matches_of(grammar, symbol, part), extent)
    places = [coding.place(corpus, stretch) for stretch in around]
    return coding.payload(CodedText.on_show(analysis), around) | {"places": places}


def _search(grammar: rtm.Grammar, query: str, order: tables.Order) -> tuple[Ints, list[str]]:
    try:
        found = tables.find_phrases(grammar, query, order)
    except rtm.InputError as error:
        return np.empty(0, np.int64), [str(error)]
    if not query.strip():
        return found, []
    return found, search_notes.notes(grammar.corpus, find(grammar.corpus, query))


def _follow_the_list() -> None:
    st.session_state["at_rule"] = None


def _on_event(analysis: Analysis, event: dict[str, Any]) -> None:
    if "term" in event:
        terms.change(analysis, event["term"])
        _follow_the_list()
        return
    rule = st.session_state["at_rule"] = int(event["rule"])
    st.session_state["_uses-page"] = rule, max(int(event.get("page", 0)), 0)
    if event.get("watch"):
        player.go_to(rule)
