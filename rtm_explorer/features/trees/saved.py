"""A passage's trees, for a file of their own."""

from typing import Any

from rtm_explorer.features.trees import payload
from rtm_explorer.kit.view_file import SavedView, shown_styles
from rtm_explorer.pipeline.analysis import Analysis

_INTRO = (
    "The Repair Topic Model (RTM) gives a topic to every word and every phrase. Each circle "
    "shows its likeliest topic, ringed by the odds of the others: click one to see why."
)


def saved_view(data: dict[str, Any]) -> SavedView:
    """`data` is from `payload`."""
    nodes = [node for node in data["nodes"] if "topics" in node]
    own = [topic for node in nodes for topic in (*node["topics"], node["best"])]
    own += [node["source"]["topic"] for node in nodes if "source" in node]
    by_lda = [likeliest[0] for likeliest in data["lda"] or () if likeliest]
    shown = {
        "place": None,
        "styles": shown_styles(data["styles"], own),
        "ldaStyles": shown_styles(data["ldaStyles"], by_lda),
    }
    return SavedView("trees/passage", data | shown, f"Trees over {data['source']}", _INTRO)


def of_document(analysis: Analysis, document: int) -> SavedView:
    return saved_view(payload.in_document(analysis, document))
