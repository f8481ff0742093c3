"""A topic's best passages, each one click from its document."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd
import streamlit as st

from rtm._core.wording import first_of, percent
from rtm.explore import marking
from rtm.explore.excerpts import Excerpt, best_passages, excerpt_table
from rtm_explorer.annotations.anchors import Stretch
from rtm_explorer.features.topics import citations, place
from rtm_explorer.features.topics.groups import Chosen
from rtm_explorer.kit import coding, downloads, literal, meaning
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.items import trimmed
from rtm_explorer.pipeline.named_model import NamedModel

_AT_A_TIME = 8
_DOWNLOADED = 1000


def show(named: NamedModel, topic: int, chosen: Chosen | None) -> None:
    model, style = named.model, named.styles[topic]
    grouping, group = chosen or (None, 0)
    where = f" in {grouping.labels[group]}" if grouping else ""

    def table() -> pd.DataFrame:
        best = best_passages(model, topic, _DOWNLOADED, grouping, group, cited)
        return excerpt_table(model.corpus_, *best)

    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading(f"Best passages{where}")
        cited = citations.pick_columns(named)
        downloads.table("best-passages", table)
    wanted = _AT_A_TIME * (place.page() + 1)
    excerpts, total = best_passages(model, topic, wanted, grouping, group, cited)
    note = first_of(len(excerpts), total, "passage", "best")
    if total > _DOWNLOADED:
        note += f" Data holds the best {_DOWNLOADED:,}."
    show_cards(
        named,
        excerpts,
        "best-passages",
        note if excerpts else f"No passage{where} holds any of this topic.",
        len(excerpts) < total,
        {topic: {"colour": style.colour, "label": style.label}},
        topic,
        [f"{percent(excerpt.share)} of its passage is this topic" for excerpt in excerpts],
    )


def show_cards(
    named: NamedModel,
    excerpts: Sequence[Excerpt],
    key: str,
    note: str,
    has_more: bool,
    styles: Mapping[int, Mapping[str, str]],
    marks: int,
    remarks: Sequence[str] | None = None,
) -> None:
    """`styles` are for the excerpts' marks, and the reader opens with the topic `marks` marked."""
    corpus, has_meaning = named.corpus, meaning.is_offered(named.analysis)
    cards, shown = [], []
    for excerpt, remark in zip(excerpts, remarks or [""] * len(excerpts), strict=True):
        tokens, document = [excerpt.first, excerpt.stop], excerpt.document
        whole = marking.Stretch(corpus, document, *tokens)
        shown.append(Stretch(document, whole.start, whole.end))
        cards.append(
            {
                **excerpt._asdict(),
                "added": list(_added(excerpt, corpus.documents[document].text, whole.start)),
                "share": remark,
                "quotation": excerpt.quotation,
                "shown": coding.place(corpus, shown[-1]),
                "place": coding.place(corpus, trimmed(corpus, shown[-1])),
                "move": {"view": "document", "document": document, "focus": tokens, "marks": marks},
                "like": {"view": "meaning", "like": tokens} if has_meaning else None,
            }
        )
    data = {
        "note": note,
        "cards": cards,
        "styles": styles,
        "more": {"page": place.page() + 1} if has_more else None,
        "coding": coding.payload(CodedText.on_show(named.analysis), shown),
    }
    edits = Editable(named.analysis.project, "codes")
    browser_view("topics/passages", data, key, place.go, edits=edits)


def _added(excerpt: Excerpt, text: str, at: int) -> Iterator[bool]:
    """For each piece, whether it is no part of the text, as a speaker's name may be."""
    for piece in excerpt.pieces:
        is_own = text.startswith(piece.text, at)
        at += len(piece.text) * is_own
        yield not is_own
