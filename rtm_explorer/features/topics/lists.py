"""Short lists whose every row leads somewhere, each with the data behind it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from rtm._core.arrays import Floats
from rtm._core.wording import percent, plural
from rtm.explore.palette import NEUTRAL
from rtm_explorer.features.topics import place
from rtm_explorer.kit import downloads, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.named_model import NamedModel

_LEAST_SHARE = 0.005


@dataclass
class Row:
    label: str
    value: float
    text: str
    move: dict[str, Any]
    total: float = 0.0
    """Drawn in grey behind `value`."""
    colour: str = NEUTRAL
    hint: str = ""
    chosen: bool = False
    buttons: list[dict[str, Any]] = field(default_factory=list)
    """Beside the link. `browser/word-buttons.js` draws them."""


def title(text: str, slug: str, data: Callable[[], pd.DataFrame]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading(text)
        downloads.table(slug, data)


def bars(
    heading: str,
    slug: str,
    rows: Sequence[Row],
    data: Callable[[], pd.DataFrame],
    empty: str = "",
    note: str = "",
    on_event: Callable[[dict[str, Any]], None] = place.go,
    saved_title: str = "",
) -> None:
    """A list with no rows says `empty`, or is left out.

    With a `saved_title`, which names its subject and its unit, it can be saved as a figure.
    """
    if rows or empty:
        shown = {"name": heading, "rows": [vars(row) for row in rows], "empty": empty, "note": note}
        saved = {"savedAs": {"name": slug, "title": saved_title} if saved_title else None}
        browser_view("topics/bars", shown | saved, slug, on_event, data)


def search_for(query: str) -> dict[str, Any]:
    return {"view": "search", "query": query}


def counted(heading: str, slug: str, table: pd.DataFrame, empty: str = "", note: str = "") -> None:
    """A table that starts with words or phrases and their uses, each a link to its search."""
    rows = [
        Row(text, uses, f"{uses:,}", search_for(text))
        for text, uses, *_ in table.itertuples(index=False)
    ]
    bars(heading, slug, rows, lambda: table, empty, note)


def in_topic(table: pd.DataFrame, column: str, colour: str) -> list[Row]:
    """The rows of a word table or a phrase table."""
    variants = table.get("variants", [""] * len(table))
    cells = zip(table[column], table["uses in topic"], table["uses in all"], variants, strict=True)
    return [
        Row(
            text,
            own,
            f"{own:,.0f}",
            search_for(text),
            total,
            colour,
            f"About {own:,.0f} of {total:,} uses" + (f". Also: {others}" if others else ""),
        )
        for text, own, total, others in cells
    ]


def _open_topic(topic: int) -> dict[str, Any]:
    return {"view": "topic", "topic": topic}


def topic_bars(
    heading: str,
    slug: str,
    named: NamedModel,
    values: Iterable[tuple[int, float]],
    move: Callable[[int], dict[str, Any]] = _open_topic,
    empty: str = "",
    note: str = "",
) -> None:
    """Topics, each with a value between 0 and 1."""
    styled = [(named.styles[topic], float(value)) for topic, value in values]
    rows = [
        Row(style.label, value, percent(value), move(style.number - 1), colour=style.colour)
        for style, value in styled
    ]
    cells = [(style.number, style.name, value) for style, value in styled]
    columns = ["topic", "name", "value"]
    bars(heading, slug, rows, lambda: pd.DataFrame(cells, columns=columns), empty, note)


def topic_shares(
    heading: str,
    slug: str,
    named: NamedModel,
    shares: Floats,
    n: int,
    move: Callable[[int], dict[str, Any]] = _open_topic,
    empty: str = "",
) -> None:
    """The `n` largest of every topic's `shares`, and what the rest hold."""
    largest = sorted(named.shown, key=lambda topic: -shares[topic])[:n]
    listed = [(topic, float(shares[topic])) for topic in largest if shares[topic] >= _LEAST_SHARE]
    rest = float(shares.sum()) - sum(share for _, share in listed)
    others = "Other topics" if named.shown == named.used else "Other and hidden topics"
    note = f"{others}: {percent(rest)}." if listed and rest >= _LEAST_SHARE else ""
    topic_bars(heading, slug, named, listed, move, empty, note)


def hidden_note(named: NamedModel) -> str:
    count = len(named.used) - len(named.shown)
    return f"Left out: {plural(count, 'hidden topic')}." if count else ""
