"""Codes by documents and by groups, over time, and with each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.wording import first_of
from rtm.explore import groups
from rtm.explore.groups import Grouping
from rtm.explore.plots.heat_maps import plot_counts
from rtm.explore.plots.trends import plot_shares
from rtm.explore.series import MOST_CATEGORIES, charted
from rtm_explorer.features.codes import counting, place
from rtm_explorer.features.codes.gathering import Filter
from rtm_explorer.kit import charts, literal
from rtm_explorer.kit.place import segmented, select
from rtm_explorer.pipeline.coding import CodedText

_SHAPE, _AXIS, _FOLLOWED, _NEARNESS = (
    f"at_codes_{name}" for name in ("shape", "axis", "followed", "nearness")
)
_SHAPES = {"counts": "Counts", "shares": "Shares and trends", "together": "Codes together"}
_NEARNESSES = {"overlap": "On the same text", "document": "In the same document"}
_MOST_CODES, _MOST_FOLLOWED, _USUALLY_FOLLOWED = 50, 8, 3


def show(page: place.Page) -> None:
    text = page.text
    if not len(text.codings):
        literal.notice("Nothing is coded yet. Give a few passages a code, and compare them here.")
        return
    book = text.codebook
    sizes = np.array([text.counts[book.family(code)].sum() for code in range(len(book))])
    used = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
    controls = st.container(horizontal=True, vertical_alignment="center")
    with controls:
        shape = segmented("Compare by", _SHAPES, _SHAPE)
        if shape == "together":
            nearness = select("Together", list(_NEARNESSES), _NEARNESS, _NEARNESSES.__getitem__)
        else:
            axes = groups.axes(text.corpus)
            divided = place.pick_grouping(text.corpus, _AXIS, axes)
        if shape == "shares":
            names = {book.ids[code]: book.paths[code] for code in sorted(used)}
            usual = [book.ids[code] for code in used[:_USUALLY_FOLLOWED]]
            followed = place.pick_several(
                "Codes to follow", names, _FOLLOWED, usual, max_selections=_MOST_FOLLOWED
            )
    if shape == "together":
        _together(text, used, nearness == "document")
    elif shape == "counts":
        _counts(text, used, divided)
    elif followed:
        _shares(text, [book.number[id] for id in followed], divided)


def _counts(text: CodedText, used: list[int], divided: Grouping) -> None:
    codes, every = sorted(used[:_MOST_CODES]), sorted(used)
    counts = counting.by_group(text, codes, divided)
    columns = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:MOST_CATEGORIES])
    notes = [
        "A code includes those below it. A passage counts in each group that it reaches into.",
        first_of(len(codes), len(used), "code", "commonest"),
        first_of(len(columns), len(divided.labels), "group", "most coded"),
    ]
    labels, title = [divided.labels[group] for group in columns], f"Codes by {divided.title}"
    charts.chart(
        plot_counts(counts[:, columns], _rows(text, codes), labels, title, "passage", notes),
        "codes-by-group",
        lambda: counting.count_table(
            text, every, counting.by_group(text, every, divided), divided.title, divided.labels
        ),
        on_click=lambda cell: _gather_in(text, codes[cell[0]], divided, columns[cell[1]]),
        hint="Click a cell to read its passages.",
        is_wide=True,
    )


def _shares(text: CodedText, codes: list[int], divided: Grouping) -> None:
    book, found = text.codebook, counting.prevalence(text, codes, divided)
    if not len(charted(divided, found)):
        literal.notice(f"There is nothing to draw: no word has a {divided.title}.")
        return
    series = [(code, book.labels[code], book.colours[code]) for code in codes]
    charts.chart(
        plot_shares(divided, found, series, "Share of the words with each code", "Share of words"),
        "code-shares",
        lambda: counting.prevalence_table(text, codes, divided),
        on_click=lambda point: _gather_in(text, point[2], divided, point[1]),
        hint="Click to read the passages. Text that you have not read yet counts as uncoded.",
    )
    literal.caption("To hold other columns constant, use Effects on the Topics page.")


def _together(text: CodedText, used: list[int], by_document: bool) -> None:
    book, codes, every = text.codebook, sorted(used[:_MOST_CODES]), sorted(used)
    if len(codes) < 2:
        literal.notice("Only one code is in use so far.")
        return
    notes = [
        "A code includes those below it, so those pairs are blank.",
        first_of(len(codes), len(used), "code", "commonest"),
    ]
    figure = plot_counts(
        counting.together(text, codes, by_document),
        _rows(text, codes),
        [book.labels[code] for code in codes],
        f"Codes that occur {'in the same document' if by_document else 'on the same text'}",
        "document" if by_document else "passage",
        notes,
    )

    def gather(cell: list[Any]) -> None:
        ids = dict.fromkeys(book.ids[codes[place]] for place in cell)
        place.gather(list(ids), "document" if by_document else "overlap")

    def table() -> Any:
        counts = counting.together(text, every, by_document)
        return counting.count_table(text, every, counts, "code", [book.paths[c] for c in every])

    hint = "Click a cell to read its passages."
    charts.chart(figure, "codes-together", table, on_click=gather, hint=hint, is_wide=True)


def _rows(text: CodedText, codes: Sequence[int]) -> list[tuple[str, str]]:
    return [(text.codebook.labels[code], text.codebook.colours[code]) for code in codes]


def _gather_in(text: CodedText, code: int, divided: Grouping, group: int) -> None:
    only = Filter(divided.axis, divided.period, (divided.labels[group],))
    place.gather([text.codebook.ids[code]], filters=[only])
