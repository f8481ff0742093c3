"""The list of phrases, and the chosen rule up close."""

from typing import Any, get_args

import streamlit as st

import rtm
from rtm_explorer.features.grammar import player, tables
from rtm_explorer.features.grammar.rule import USES_PER_PAGE, entries, rule_details
from rtm_explorer.kit import downloads, literal
from rtm_explorer.kit.component import browser_view

_MOST_LISTED = 100


def show(grammar: rtm.Grammar) -> None:
    state = st.session_state
    with st.container(horizontal=True, vertical_alignment="center", key="grammar-phrases-top"):
        literal.heading("The phrases it found")
        query = st.text_input(
            "Find a phrase",
            key="at_phrase_query",
            placeholder="Find a phrase",
            label_visibility="collapsed",
            persist_state="session",
            width=220,
            on_change=_follow_the_list,
        )
        orders = get_args(tables.Order)
        order = st.segmented_control(
            "Order",
            orders,
            default=orders[0],
            required=True,
            key="at_phrase_order",
            label_visibility="collapsed",
            persist_state="session",
            on_change=_follow_the_list,
        )
        downloads.table("rules", lambda: tables.rules(grammar), "All rules")
        found = tables.find_phrases(grammar, query, order)
        top = int(found[0]) - grammar.n_words + 1 if len(found) else 1
        rule = max(1, min(state.get("at_rule") or top, len(grammar.rules)))
        symbol = grammar.n_words + rule - 1
        downloads.table("rule-uses", lambda: tables.uses(grammar, symbol), f"Uses of R{rule}")
    paged_rule, page = state.get("_uses-page", (None, 0))
    page = min(page * (paged_rule == rule), (int(grammar.counts[rule - 1]) - 1) // USES_PER_PAGE)
    data = {
        "listed": entries(grammar, found[:_MOST_LISTED]),
        "nFound": len(found),
        "chosen": rule_details(grammar, rule, page),
    }
    browser_view("grammar/phrases", data, "grammar-phrases", _on_event)


def _follow_the_list() -> None:
    st.session_state["at_rule"] = None


def _on_event(event: dict[str, Any]) -> None:
    rule = st.session_state["at_rule"] = int(event["rule"])
    st.session_state["_uses-page"] = rule, max(int(event.get("page", 0)), 0)
    if event.get("watch"):
        player.go_to(rule)
