"""A walk through two coders' disagreements, one at a time, to settle each."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from functools import partial
from html import escape
from itertools import pairwise

import streamlit as st

from rtm._core.wording import listed, plural
from rtm_explorer.kit import callbacks, literal, place
from rtm_explorer.pipeline.agreement import Comparison, Difference
from rtm_explorer.pipeline.citations import cite, cited_columns
from rtm_explorer.pipeline.coding import CodedText

_AT, _CODE = "at_difference", "at_difference_code"
_CONTEXT = 300
_VERDICTS = {"kept": "Settled: the code was kept.", "removed": "Settled: the code was removed."}


def show(comparison: Comparison) -> None:
    literal.heading("Disagreements")
    every = comparison.differences
    if not every:
        literal.notice("There are none.", "success")
        return
    chosen = _chosen(comparison, every)
    n_open = sum(each.verdict == "open" for each in every)
    literal.caption(
        f"{n_open:,} of {plural(len(every), 'disagreement')} open. Settling changes the codings, "
        "but not the figures above, which stay those of the independent coding."
    )
    if not chosen:
        literal.notice("These have all been settled.", "success")
        return
    saved = place.get(_AT, tuple[int, int], (0, 0))
    at = bisect_left(chosen, saved, key=lambda each: each[:2]) % len(chosen)
    with st.container(border=True):
        _controls(comparison, chosen, at)
        _passage(comparison, chosen[at])


def _chosen(comparison: Comparison, every: list[Difference]) -> list[Difference]:
    book, counts = comparison.text.codebook, Counter(each.code for each in every)
    names = {"": "All codes"} | {book.ids[code]: book.labels[code] for code in sorted(counts)}
    with st.container(horizontal=True, vertical_alignment="center"):
        id = place.select("Disagreements on", list(names), _CODE, names.__getitem__, width=260)
        with_settled = place.checkbox("Show settled ones too", "at_difference_settled")
    return [
        each
        for each in every
        if id in ("", book.ids[each.code]) and (with_settled or each.verdict == "open")
    ]


def _controls(comparison: Comparison, chosen: list[Difference], at: int) -> None:
    """Above the text, so that they stay under the pointer from one to the next."""

    def go(step: int) -> None:
        st.session_state[_AT] = chosen[(at + step) % len(chosen)][:2]

    def settle(is_kept: bool) -> None:
        # Afresh, since a callback may be begun twice and another tab may have changed things.
        now = Comparison(CodedText(text.annotations, text.corpus), *comparison.coders)
        if now.text.codebook.ids == text.codebook.ids and chosen[at] in now.differences:
            now.settle(chosen[at], is_kept)
        go(1)

    text, is_settled = comparison.text, chosen[at].verdict != "open"
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, is_kept in ("Keep the code", True), ("Remove the code", False):
            action = callbacks.lasting(partial(settle, is_kept))
            st.button(label, f"settle-{is_kept}", on_click=action, disabled=is_settled)
        for label, step in ("Previous", -1), ("Next", 1):
            action = callbacks.lasting(partial(go, step))
            st.button(label, f"difference-{label}", type="tertiary", on_click=action)
        literal.caption(f"{at + 1:,} of {len(chosen):,}")


def _passage(comparison: Comparison, difference: Difference) -> None:
    text, book = comparison.text, comparison.text.codebook
    index, start, stop = comparison.items.stretch(difference.item)
    document, rows = text.corpus.documents[index], comparison.codings_in(difference.item)
    names = dict(zip(comparison.coders, comparison.names, strict=True))
    giver, (other,) = names.pop(difference.coder), names.values()
    literal.notice(
        f"{giver} coded this {comparison.unit} as “{book.labels[difference.code]}”, and {other} "
        f"did not. {_VERDICTS.get(difference.verdict, '')}"
    )
    disputed = rows[(rows.code == difference.code) & (rows.coder == difference.coder)]
    marks = list(zip(disputed.start.tolist(), disputed.stop.tolist(), strict=True))
    st.html(_marked(document.text, start, stop, marks))
    lines = [cite(document, start, stop, cited_columns(text.annotations.project, text.corpus))]
    for coder, name in zip(comparison.coders, comparison.names, strict=True):
        own = dict.fromkeys(book.labels[code] for code in rows.code[rows.coder == coder])
        lines.append(f"{name}: {listed(list(own)) or 'no code'}")
    lines += [f"Memo: {record.memo}" for record in text.records(rows) if record.memo]
    if definition := book.codes[difference.code].definition:
        lines.append(f"Definition: {definition}")
    literal.caption("\n".join(lines))


def _marked(text: str, start: int, stop: int, marks: list[tuple[int, int]]) -> str:
    """The item, with what was coded marked, between its fainter surroundings."""
    inner = {at for mark in marks for at in mark if start < at < stop}
    item = ""
    for first, last in pairwise(sorted({start, stop, *inner})):
        piece = escape(text[first:last])
        is_coded = any(low <= first < high for low, high in marks)
        item += f"<mark>{piece}</mark>" if is_coded else piece
    low, high = max(start - _CONTEXT, 0), stop + _CONTEXT
    before, after = "…" * (low > 0) + text[low:start], text[stop:high] + "…" * (high < len(text))
    return (
        f'<div class="rtm-disputed" dir="auto"><span>{escape(before)}</span>{item}'
        f"<span>{escape(after)}</span></div>"
    )
