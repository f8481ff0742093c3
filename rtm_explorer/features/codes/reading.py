"""Reading the text item by item, and coding as one goes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.arrays import Ints
from rtm._core.wording import plural
from rtm.explore.citing import citation
from rtm.explore.covers import positions
from rtm.explore.quoting import speaker_label, turn_at
from rtm_explorer.features.codes import gathering, place
from rtm_explorer.kit import coding, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.place import get
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.items import Items

_BEFORE, _AFTER = 20, 45
"""How many items are sent on either side of the current one."""


def show(page: place.Page) -> None:
    text, corpus = page.text, page.text.corpus
    with page.bar:
        items, filters = place.pick_items(corpus), place.pick_filters(corpus)
    passing = np.flatnonzero(gathering.passes(corpus, items.cover, filters))
    if not len(passing):
        literal.notice(f"No {items.unit} passes this filter.")
        return
    cover = items.cover[passing]
    document, offset = place.cursor(corpus)
    at = np.searchsorted(cover.stops, positions(np.array(document), offset), "right")
    current = int(at) % len(passing)
    is_coded = cover.touches(text.codings.cover())

    def move(event: dict[str, int]) -> None:
        [(action, number)] = event.items()
        if action == "uncodedAfter":
            number += 1 + int(np.roll(is_coded, -number - 1).argmin())
        document, start, _ = cover[number % len(passing) :][:1].stretches()[0]
        (place.keep_cursor if action == "item" else place.read_at)(corpus, document, start)

    numbers = range(max(current - _BEFORE, 0), min(current + _AFTER, len(passing)))
    shown = passing[numbers]
    cited = cited_columns(page.analysis.project, corpus)
    data = {
        "items": _rows(items, shown, numbers.start, cited),
        "total": len(passing),
        "current": current,
        "visit": str(
            [
                page.analysis.key(steps.CORPUS),
                items.unit,
                page.analysis.project.id,
                get(place.VISIT, int),
                filters,
            ]
        ),
        "unit": items.unit,
        "progress": f"Coded: {plural(is_coded.sum(), items.unit)}.",
        "coding": coding.payload(text, map(items.stretch, shown)),
    }
    with st.container():
        browser_view("codes/items", data, "codes-items", move, edits=place.edits(text))


def _rows(items: Items, shown: Ints, first: int, cited: Sequence[str]) -> list[dict[str, Any]]:
    rows, before, last_turn = [], None, None
    for number, item in enumerate(shown.tolist(), first):
        stretch = items.stretch(item)
        document = items.corpus.documents[stretch.document]
        turn = None if items.unit == "document" else turn_at(document, stretch.start)
        is_same_document = before is not None and before[1] == stretch.document
        rows.append(
            {
                "number": number,
                "place": coding.place(items.corpus, stretch),
                "text": document.text[stretch.start : stretch.stop],
                "source": "" if is_same_document else citation(document, cited),
                "speaker": speaker_label(turn) if turn and turn is not last_turn else "",
                "follows": before == (item - 1, stretch.document),
            }
        )
        before, last_turn = (item, stretch.document), turn
    return rows
