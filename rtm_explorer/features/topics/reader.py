"""A whole document in its own wording, with its topics marked."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.wording import first_of, percent, plural
from rtm.corpus import Break, Corpus
from rtm.explore import groups
from rtm.explore.citing import citation, details
from rtm.explore.documents import similar_documents
from rtm.explore.estimates import span_shares
from rtm.explore.excerpts import marked, whole_sentences
from rtm.explore.marking import Stretch
from rtm.explore.neighbours import distinctive_words
from rtm.explore.palette import NEUTRAL
from rtm.explore.quoting import cut_before, sentence_edges, speaker_label
from rtm_explorer.annotations import anchors
from rtm_explorer.features.changes.events import open_at
from rtm_explorer.features.topics import citations, lists, place, tables
from rtm_explorer.kit import coding, downloads, literal, meaning
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.kit.place import get
from rtm_explorer.pipeline.items import stretch_of
from rtm_explorer.pipeline.named_model import NamedModel

_PAGE_TOKENS = 4000
_STRIP_CELLS = 200
_LISTED = 8
_NO_MARKS = -1


def show(named: NamedModel) -> None:
    corpus, labels = named.corpus, named.labels
    names = {None: "Mark every topic", _NO_MARKS: "Mark nothing"}
    # A hidden topic is on offer only when one of its own passages led here.
    offered = sorted({*named.shown, *{get(place.MARKS, int)} & {*named.used}})
    with st.container(horizontal=True, vertical_alignment="center"):
        document = pick_document(corpus)
        marks = place.select(
            "Marks",
            [None, _NO_MARKS, *offered],
            place.MARKS,
            lambda topic: names.get(topic) or f"Mark {labels[topic or 0]}",
            230,
        )
        length = int(np.diff(corpus.document_starts)[document])
        caption = st.empty()
        cited = citations.pick_columns(named)
        with caption:
            described = details(corpus.documents[document], cited)
            literal.caption(" · ".join([*described, plural(length, "word")]))
        if length and st.button(
            "Changes of subject", type="tertiary", icon=":material/content_cut:"
        ):
            open_at(corpus, min(_focus(corpus, document)[0], corpus.tokens_of(document).stop - 1))
            st.switch_page("pages/changes.py")
        downloads.table("document-shares", lambda: tables.shares(named), "All shares")
    text, summary = st.columns([3, 1], gap="medium")
    with text:
        data = _reader(named, document, marks, cited)
        edits = Editable(named.analysis.project, "codes")
        browser_view("topics/reader", data, "topics-reader", partial(_move, corpus), edits=edits)
    with summary:
        _summary(named, document)


def _move(corpus: Corpus, event: dict[str, Any]) -> None:
    if "likeText" in event:
        document, start, stop = event["likeText"]
        first, last = anchors.tokens_at(corpus, document, [start, stop - 1]).tolist()
        event = {"view": "meaning", "like": [first, min(last + 1, corpus.tokens_of(document).stop)]}
    place.go(event)


def _summary(named: NamedModel, document: int) -> None:
    model, corpus = named.model, named.corpus
    shares, words = span_shares(model, corpus.document_starts)
    if not words[document]:
        literal.notice("This document has no modelled words, so it has no topics.")
        return
    lists.topic_shares(
        "Topics",
        "document-topics",
        named,
        shares[document],
        _LISTED,
        lambda topic: {"marks": topic},
    )
    own = distinctive_words(corpus, groups.grouping(corpus, groups.DOCUMENT), document, None)
    note = first_of(_LISTED, len(own), "word", "strongest")
    lists.counted("Words that set it apart", "distinctive-words", own.head(_LISTED), note=note)
    similar = similar_documents(model, document)
    rows = [
        lists.Row(name, overlap, percent(overlap), {"view": "document", "document": other})
        for other, (name, overlap) in zip(similar.index, similar.values, strict=True)
    ]
    note = first_of(len(rows), len(corpus) - 1, "other document", "closest")
    lists.bars("Similar documents", "similar-documents", rows, lambda: similar, note=note)


def _reader(
    named: NamedModel, index: int, marks: int | None, cited: Sequence[str]
) -> dict[str, Any]:
    corpus = named.corpus
    tokens = corpus.tokens_of(index)
    topics = named.shown if marks is None else [] if marks == _NO_MARKS else [marks]
    focus = _focus(corpus, index)
    quoted = whole_sentences(corpus, *focus) if focus[0] < focus[1] else focus
    pages = _pages(corpus, tokens)
    page = int(np.searchsorted(pages[1:-1], focus[0], "right"))
    first, stop = min(pages[page], quoted[0]), max(pages[page + 1], quoted[1])
    stretch = Stretch(corpus, index, first, stop)
    speakers = stretch.speakers
    cuts = sorted({first, stop, *focus, *quoted, *speakers}) if first < stop else [first, stop]
    blocks = [
        {
            "pieces": pieces,
            "speaker": speakers.get(start),
            "isQuoted": quoted[0] <= start < quoted[1],
            "isMatch": focus[0] <= start < focus[1] and list(quoted) != focus,
        }
        for start, pieces in zip(cuts, marked(named.model, index, cuts, topics), strict=False)
    ]
    return {
        "blocks": blocks,
        "styles": {
            k: {"colour": named.styles[k].colour, "label": named.styles[k].label} for k in topics
        },
        "isOneTopic": marks is not None,
        "strip": _strip(named, index, sorted(named.used) if marks in (None, _NO_MARKS) else topics),
        "span": [tokens.start, tokens.stop],
        "pages": pages,
        "page": page,
        "place": [index, *focus],
        "quotable": _quotable(stretch, quoted, cited),
        "quoted": coding.place(corpus, stretch_of(corpus, *quoted))
        if focus[0] < focus[1]
        else None,
        "coding": coding.of_tokens(named.analysis, stretch),
        "hasMeaning": meaning.is_offered(named.analysis),
    }


def _quotable(stretch: Stretch, quoted: Sequence[int], cited: Sequence[str]) -> dict[str, Any]:
    """What `quotation.js` needs to quote any part of the text on show."""
    corpus, index, origin, end = stretch.corpus, stretch.document, stretch.start, stretch.end
    document = corpus.documents[index]
    edges = sentence_edges(corpus, index, stretch.first, stretch.stop).tolist()
    return {
        "source": citation(document, cited),
        "turns": [
            {
                "start": max(turn.start - origin, 0),
                "end": min(turn.end, end) - origin,
                "speaker": turn.speaker,
                "label": f"{who}: " if (who := speaker_label(turn)) else "",
                "source": citation(document, cited, turn.start),
            }
            for turn in document.turns
            if turn.start < end and turn.end > origin
        ],
        "edges": [cut_before(corpus, index, token) - origin for token in edges],
        "focus": [cut_before(corpus, index, token) - origin for token in quoted],
    }


def _focus(corpus: Corpus, document: int) -> list[int]:
    """The first and stop token of what the reader came for, or else nothing, at the start."""
    (first, stop), tokens = get(place.FOCUS, tuple[int, int], (-1, -1)), corpus.tokens_of(document)
    return [first, stop] if tokens.start <= first <= stop <= tokens.stop else [tokens.start] * 2


def _pages(corpus: Corpus, tokens: slice) -> list[int]:
    """Equal parts that start with a sentence where one is near, ending with the total."""
    count = max(-(-(tokens.stop - tokens.start) // _PAGE_TOKENS), 1)
    cuts = np.linspace(tokens.start, tokens.stop, count + 1).astype(np.int64).tolist()
    inner = [
        at + int((corpus.token_break[at : at + 200] >= Break.SENTENCE).argmax())
        for at in cuts[1:-1]
    ]
    return [cuts[0], *inner, cuts[-1]]


def _strip(named: NamedModel, document: int, topics: list[int]) -> list[dict[str, Any]]:
    """Along the document, the strongest of `topics` and its share."""
    corpus = named.corpus
    edges = corpus.passage_edges(document)
    own = slice(*corpus.document_passages[document : document + 2])
    shares, words = (column[own] for column in span_shares(named.model, corpus.passage_starts))
    if not topics or len(words) < 2:
        return []
    firsts = np.arange(0, len(words), -(-len(words) // _STRIP_CELLS))
    sums = np.add.reduceat(shares[:, topics] * words[:, None], firsts)
    shares = sums / np.add.reduceat(words, firsts).clip(1)[:, None]
    starts = edges[np.append(firsts, len(words))].tolist()
    cells = []
    for (first, stop), row in zip(pairwise(starts), shares, strict=True):
        style, share = named.styles[topics[row.argmax()]], float(row.max())
        is_unseen = style.hidden and len(topics) > 1  # One that was asked for is shown.
        colour, label = (NEUTRAL, "A hidden topic") if is_unseen else (style.colour, style.label)
        cells.append(
            {
                "first": first,
                "stop": stop,
                "share": round(share, 3),
                "colour": colour,
                "title": f"{label}: {percent(share)}",
            }
        )
    return cells
