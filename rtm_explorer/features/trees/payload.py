"""A passage's trees, as the JSON that `browser/passage.js` draws."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rtm.errors import InputError
from rtm.explore.palette import NEUTRAL
from rtm_explorer.features.trees.forest import new_text_forest, passage_forest, view_starts
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_HIDDEN = {"number": "–", "name": "a hidden topic", "title": "a hidden topic", "colour": NEUTRAL}


def in_document(
    analysis: Analysis, document: int, token: int = 0, length: int = 0
) -> dict[str, Any]:
    """The passage that holds `token`, or else the first, with the node over `length` tokens."""
    model = analysis[steps.RTM]
    starts = view_starts(model.corpus_, document)
    if len(starts) == 1:
        raise InputError("This document has no words.")
    if not starts[0] <= token < starts[-1]:
        token, length = int(starts[0]), 0
    view = int(np.searchsorted(starts, token, "right")) - 1
    first, stop = starts[view : view + 2].tolist()
    return {
        **passage_forest(model, analysis.get(steps.LDA), first, stop),
        **_legend(analysis),
        "source": f"passage {view + 1:,} of “{model.corpus_.documents[document].id}”",
        "place": {"document": document, "view": view, "views": len(starts) - 1},
        "wanted": {"first": token - first, "length": length} if length else None,
    }


def of_text(analysis: Analysis, text: str) -> dict[str, Any]:
    forest = new_text_forest(analysis[steps.RTM], analysis.get(steps.LDA), text)
    return {**forest, **_legend(analysis), "source": "a typed text"}


def styles(analysis: Analysis, model_name: str) -> list[dict[str, Any]]:
    """A hidden topic keeps its place in a tree, whose numbers need it, but is grey and nameless."""
    return [
        asdict(style)
        | (_HIDDEN if style.hidden else {"title": f"topic {style.number}, {style.name}"})
        for style in analysis.topic_styles(model_name)
    ]


def _legend(analysis: Analysis) -> dict[str, Any]:
    inputs = {task.key for task in analysis.task(steps.RTM).inputs}
    return {
        "styles": styles(analysis, "rtm"),
        "ldaStyles": styles(analysis, "lda") if analysis.has(steps.LDA) else [],
        "sharesNumbers": analysis.key(steps.LDA) in inputs,
        "joiner": analysis[steps.RTM].corpus_.joiner,
    }
