"""A topic's best passages, each one click from its document."""

import pandas as pd
import streamlit as st

from rtm._core.wording import first_of, percent
from rtm.explore.excerpts import best_passages, excerpt_table
from rtm_explorer.features.topics import citations, place
from rtm_explorer.features.topics.groups import Chosen
from rtm_explorer.kit import downloads, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.named_model import NamedModel

_AT_A_TIME = 8
_DOWNLOADED = 1000


def show(named: NamedModel, topic: int, chosen: Chosen | None) -> None:
    model, style = named.model, named.styles[topic]
    grouping, group = chosen or (None, 0)
    where = f" in {grouping.labels[group]}" if grouping else ""

    def table() -> pd.DataFrame:
        best = best_passages(model, topic, _DOWNLOADED, grouping, group, cited)
        return excerpt_table(model.corpus_, *best)

    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading(f"Best passages{where}")
        cited = citations.pick_columns(named)
        downloads.table("best-passages", table)
    wanted = _AT_A_TIME * (place.page() + 1)
    excerpts, total = best_passages(model, topic, wanted, grouping, group, cited)
    cards = [
        {
            **excerpt._asdict(),
            "share": f"{percent(excerpt.share)} of its passage is this topic",
            "quotation": excerpt.quotation,
            "move": {
                "view": "document",
                "document": excerpt.document,
                "focus": [excerpt.first, excerpt.stop],
                "marks": topic,
            },
        }
        for excerpt in excerpts
    ]
    note = first_of(len(cards), total, "passage", "best")
    if total > _DOWNLOADED:
        note += f" Data holds the best {_DOWNLOADED:,}."
    data = {
        "note": note if cards else f"No passage{where} holds any of this topic.",
        "cards": cards,
        "styles": {topic: {"colour": style.colour, "label": style.label}},
        "more": {"page": place.page() + 1} if len(cards) < total else None,
    }
    browser_view("topics/passages", data, "best-passages", place.go)
