"""A topic's best passages, each one click from its document."""

import pandas as pd

from rtm_explorer.tables.topics.bench import Bench
from rtm_explorer.tables.topics.excerpts import best_passages, excerpt_table
from rtm_explorer.ui.component import browser_view
from rtm_explorer.ui.topics import place
from rtm_explorer.ui.topics.groups import Chosen

_AT_A_TIME = 8
_DOWNLOADED = 200


def show(bench: Bench, topic: int, chosen: Chosen | None) -> None:
    model, style, within = bench.model, bench.styles[topic], chosen or ()
    excerpts, total = best_passages(model, topic, _AT_A_TIME * (place.page() + 1), *within)
    where = f" in {chosen.grouping.labels[chosen.group]}" if chosen else ""

    def table() -> pd.DataFrame:
        return excerpt_table(model.corpus_, best_passages(model, topic, _DOWNLOADED, *within)[0])

    cards = [
        {
            **excerpt._asdict(),
            "quotation": excerpt.quotation,
            "move": {
                "view": "Document",
                "document": excerpt.document,
                "focus": [excerpt.first, excerpt.stop],
                "marks": topic,
            },
        }
        for excerpt in excerpts
    ]
    data = {
        "title": f"Best passages{where}",
        "empty": f"No passage{where} holds any of this topic.",
        "cards": cards,
        "styles": {topic: {"colour": style.colour, "label": style.label}},
        "more": {"page": place.page() + 1} if len(cards) < total else None,
    }
    browser_view("topics/passages", data, "best-passages", place.go, table)
