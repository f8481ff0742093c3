"""Where the user is on the Codes page, and the choices that its views share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import streamlit as st

from rtm._core.wording import first_of, listed, shortened
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore import groups
from rtm.explore.groups import Grouping
from rtm.explore.periods import periods_for
from rtm_explorer.annotations.anchors import finder_of
from rtm_explorer.features.codes.gathering import Combination, Filter
from rtm_explorer.kit import callbacks, literal, place
from rtm_explorer.kit.component import Editable
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.items import Items, items_of, units_for

VIEW, UNIT, FILTERS, CURSOR, VISIT = (
    f"at_codes_{name}" for name in ("view", "unit", "filters", "cursor", "visit")
)
GATHERED, COMBINATION, WITHOUT, SUGGESTED = (
    f"at_codes_{name}" for name in ("gathered", "combination", "without", "suggested")
)

GATHER_FILTERS = "at_codes_gather_filters"
"""Apart from `FILTERS`, so that a click on a chart does not narrow what is being coded."""

_FILTERED_AXIS = "at_codes_filtered_axis"
_MOST_LISTED = 2000
_LONGEST_SUMMARY = 120


class Page(NamedTuple):
    analysis: Analysis
    text: CodedText
    bar: AbstractContextManager[object]
    """The row of controls, to which a view adds its own."""


def edits(text: CodedText) -> Editable:
    return Editable(text.annotations.project, "codes")


def gather(
    ids: Sequence[str], combination: Combination = "any", filters: Sequence[Filter] = ()
) -> None:
    moved = {VIEW: "gather", GATHERED: list(ids), COMBINATION: combination, WITHOUT: []}
    st.session_state.update(moved | {GATHER_FILTERS: list(filters)})


def keep_cursor(corpus: Corpus, document: int, offset: int) -> None:
    st.session_state[CURSOR] = [document, finder_of(corpus).digest(document), offset]


def read_at(corpus: Corpus, document: int, offset: int) -> None:
    keep_cursor(corpus, document, offset)
    st.session_state.update({VIEW: "code", VISIT: place.get(VISIT, int, 0) + 1})


def cursor(corpus: Corpus) -> tuple[int, int]:
    """The document and offset at which the user was coding, wherever that document is now."""
    document, digest, offset = place.get(CURSOR, tuple[int, str, int], (0, "", 0))
    finder = finder_of(corpus)
    if digest and not (0 <= document < len(corpus) and finder.digest(document) == digest):
        document, offset = next(((same, offset) for same in finder.with_digest(digest)), (0, 0))
    return (document, offset) if digest else (0, 0)


def pick_items(corpus: Corpus) -> Items:
    unit = place.select("Unit", units_for(corpus), UNIT, lambda unit: f"By {unit}", 150)
    return items_of(corpus, unit)


def pick_several(
    label: str, names: Mapping[str, str], key: str, default: Sequence[str] = (), **options: Any
) -> list[str]:
    """Some of the keys of `names`, which are saved under `key`."""
    chosen = [id for id in place.get(key, list[str], default) if id in names]
    state, widget = st.session_state, f"several-{key}"
    # The browser knows a choice by its label, which a renaming changes.
    labels = [names[id] for id in chosen]
    if state.get(widget) != chosen or state.get(f"_labels-{key}") != labels:
        state.update({widget: chosen, f"_labels-{key}": labels})
    st.multiselect(
        label,
        list(names),
        format_func=names.__getitem__,
        key=widget,
        on_change=callbacks.lasting(lambda: state.update({key: state[widget]})),
        label_visibility="collapsed",
        placeholder=label,
        **options,
    )
    return chosen


def pick_grouping(corpus: Corpus, key: str, axes: Mapping[str, str]) -> Grouping:
    axis = place.select("Divide by", list(axes), key, lambda axis: f"By {axes[axis]}", 200)
    if axis != groups.DATE:
        return groups.grouping(corpus, axis)
    periods, automatic = periods_for(corpus)
    st.session_state[f"{key}_period"] = place.current(f"{key}_period", periods, automatic)
    period = place.select("Period", periods, f"{key}_period", str.capitalize, 120)
    return groups.grouping(corpus, axis, period)


def pick_filters(corpus: Corpus, key: str = FILTERS) -> list[Filter]:
    """Put it in a horizontal container."""
    axes = {axis: title for axis, title in groups.axes(corpus).items() if axis != groups.POSITION}
    filters = _filters(corpus, key)
    if axes:
        with st.popover("Filter", icon=":material/filter_list:", key="codes-filter"):
            with st.container(horizontal=True, width=340):
                _pick_values(pick_grouping(corpus, _FILTERED_AXIS, axes), filters, key)
            literal.caption("Choose from several columns, and the text must match them all.")
    if filters:
        said = (f"{_grouping(corpus, f).title} {listed(f.labels, 'or')}" for f in filters)
        literal.caption(shortened(f"Only {'; '.join(said)}", _LONGEST_SUMMARY))
        clear = callbacks.lasting(lambda: st.session_state.update({key: []}))
        st.button("Clear the filter", type="tertiary", on_click=clear)
    return filters


def _pick_values(divided: Grouping, filters: list[Filter], key: str) -> None:
    division, state = (divided.axis, divided.period), st.session_state
    others = [each for each in filters if each[:2] != division]
    chosen = [label for each in filters if each[:2] == division for label in each.labels]
    # A widget in a closed popover would miss a new value, so one that is out of step is replaced.
    serial = state.get("_filter-widgets", 0)
    if state.get(f"filter-{division}-{serial}", chosen) != chosen:
        serial = state["_filter-widgets"] = serial + 1
    widget = f"filter-{division}-{serial}"

    def keep() -> None:
        state[key] = [*others, Filter(*division, tuple(state[widget]))]

    st.multiselect(
        "Only these",
        list(dict.fromkeys([*divided.labels[:_MOST_LISTED], *chosen])),
        chosen,
        key=widget,
        placeholder="All",
        accept_new_options=len(divided.labels) > _MOST_LISTED,
        on_change=callbacks.lasting(keep),
        width=340,
    )
    if cut := first_of(_MOST_LISTED, len(divided.labels), "value"):
        literal.caption(f"{cut} Type any other in full.")


def _filters(corpus: Corpus, key: str) -> list[Filter]:
    """As far as the text still has their columns and values."""
    found = []
    for saved in place.get(key, list[Filter], []):
        try:
            known = set(_grouping(corpus, saved).labels)
        except InputError:
            continue
        if labels := tuple(label for label in saved.labels if label in known):
            found.append(saved._replace(labels=labels))
    return found


def _grouping(corpus: Corpus, chosen: Filter) -> Grouping:
    return groups.grouping(corpus, chosen.axis, chosen.period)
