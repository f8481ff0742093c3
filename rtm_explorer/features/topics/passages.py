"""A topic's best passages, each one click from its document."""

import pandas as pd

from rtm.explore.excerpts import best_passages, excerpt_table
from rtm_explorer.features.topics import place
from rtm_explorer.features.topics.groups import Chosen
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.named_model import NamedModel

_AT_A_TIME = 8
_DOWNLOADED = 200


def show(named: NamedModel, topic: int, chosen: Chosen | None) -> None:
    model, style, within = named.model, named.styles[topic], chosen or ()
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
