"""Giving new names to speakers and to a column's values."""

import re
from collections import Counter
from functools import partial
from typing import Any

import streamlit as st

from rtm._core.wording import plural, shortened
from rtm.reading.renaming import Column, tidy
from rtm_explorer.annotations.names import id_of
from rtm_explorer.kit import forms, literal, place
from rtm_explorer.pipeline import renaming, steps
from rtm_explorer.pipeline.analysis import Analysis

_ROWS_A_PAGE = 7
_LONGEST_SHOWN = 80

Seen = dict[str, tuple[Column, str]]
"""By its field's name, each name that has been on show, and so may have been typed for."""


def is_offered(analysis: Analysis) -> bool:
    reading = analysis.get(steps.READING)
    return reading is not None and (
        bool(analysis.renaming)
        or any(
            any(document.metadata.values()) or any(turn.speaker for turn in document.turns)
            for document in reading.documents
        )
    )


def show(analysis: Analysis) -> None:
    seen: Seen = st.session_state.setdefault(f"_names-seen-{analysis.project.id}", {})
    names, remarks = st.columns([2, 1], gap="large")
    with names, forms.Form("rename") as form:
        with st.container(horizontal=True, vertical_alignment="center"):
            column = place.select("What to rename", _columns(analysis), "renamed", _title, 260)
            counts = Counter(dict.fromkeys(analysis.renaming.maps.get(column, {}), 0))
            counts.update(renaming.names_as_read(analysis).get(column, {}))
            shown = _page(analysis, column, counts)
        seen |= {id_of(column, old): (column, old) for old in shown}
        for field, name in seen.items():
            form.carry(field, _given(analysis, *name), tidy)
        for old in shown:
            _row(analysis, form, column, old, counts[old])
        with st.container(horizontal=True):
            form.button("Rename", partial(_rename, analysis, seen))
            if analysis.renaming.maps.get(column):
                take_back = partial(_take_back, analysis, form, seen, column)
                form.button("Take these back", take_back, "back", type="secondary")
    with remarks:
        literal.caption(
            "Give two the same name to merge them. Empty a box to take its name back. The new "
            "names show at once on every page and in every export. No topic or text changes."
        )
        for sentence in renaming.sentences(analysis):
            literal.notice(sentence, "success")


def _columns(analysis: Analysis) -> list[Column]:
    """The speakers first, and then the columns with fewest values."""
    sizes = {c: len(counts) for c, counts in renaming.names_as_read(analysis).items()}
    offered = {**sizes, **analysis.renaming.maps}
    return sorted(offered, key=lambda c: (c is not None, sizes.get(c, 0) < 2, sizes.get(c, 0)))


def _title(column: Column) -> str:
    return "Speakers" if column is None else f"Column: {column}"


def _page(analysis: Analysis, column: Column, counts: Counter[str]) -> list[str]:
    """The commonest first. A long list can be searched by old and new names."""
    names = [name for name, _ in counts.most_common()]
    if len(names) <= _ROWS_A_PAGE:
        return names
    key = id_of(column, "")
    label = f"Find among {len(names):,}"
    if query := place.search_box(label, f"rename-query-{key}", width=170, live=True).strip():
        wanted, new = query.casefold(), partial(analysis.renaming.name, column)
        names = [old for old in names if wanted in f"{old}\n{new(old)}".casefold()]
        names.sort(key=lambda old: old.casefold() != wanted)
        st.caption(plural(len(names), "match", "matches"), width="content")
    pages = -(-len(names) // _ROWS_A_PAGE)
    page = (
        st.pagination(pages, max_visible_pages=3, key=f"rename-page-{key}-{pages}")
        if pages > 1
        else 1
    )
    return names[(page - 1) * _ROWS_A_PAGE : page * _ROWS_A_PAGE]


def _row(analysis: Analysis, form: forms.Form, column: Column, old: str, count: int) -> None:
    uses = plural(count, "turn" if column is None else "document") if count else "not in this text"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(shortened(old, _LONGEST_SHOWN), width=260)
        # A label is Markdown, so it gets the name's words alone.
        words = " ".join(re.findall(r"[^\W_]+", old[:_LONGEST_SHOWN]))
        form.text(
            id_of(column, old),
            f"New name for {words}",
            _given(analysis, column, old),
            parse=tidy,
            placeholder="new name",
            label_visibility="collapsed",
            width=260,
        )
        st.caption(uses, width="content")


def _given(analysis: Analysis, column: Column, old: str) -> str:
    return analysis.renaming.maps.get(column, {}).get(old, "")


def _rename(analysis: Analysis, seen: Seen, typed: dict[str, Any]) -> str | None:
    """Only boxes that differ from what this tab showed count, so another tab's names stay."""
    wanted = {
        seen[field]: new or seen[field][1]
        for field, new in typed.items()
        if (new or seen[field][1]) != analysis.renaming.name(*seen[field])
    }
    if not wanted:
        return "No name has changed. Type a new name in a box first."
    renaming.rename(analysis, wanted)
    return None


def _take_back(
    analysis: Analysis, form: forms.Form, seen: Seen, column: Column, _: dict[str, Any]
) -> None:
    renaming.rename(analysis, {(column, old): old for old in analysis.renaming.maps[column]})
    for field, (own_column, _old) in seen.items():
        if own_column == column:
            form.fill(field, "")
