"""A whole document in its own wording, with its topics marked."""

from itertools import pairwise
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.wording import plural
from rtm.corpus import Break, Corpus
from rtm.explore import groups
from rtm.explore.collocations import distinctive_words
from rtm.explore.documents import share_table, similar_documents
from rtm.explore.estimates import document_words, passage_words
from rtm.explore.excerpts import marked, whole_sentences
from rtm.explore.quoting import details, speaker_labels
from rtm_explorer.features.changes.events import open_at
from rtm_explorer.features.topics import lists, place
from rtm_explorer.kit import downloads, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.document_picker import pick_document
from rtm_explorer.pipeline.named_model import NamedModel

_PAGE_TOKENS = 4000
_STRIP_CELLS = 200
_NO_MARKS = -1


def show(named: NamedModel) -> None:
    model, corpus, labels = named.model, named.corpus, named.labels
    names = {None: "Mark every topic", _NO_MARKS: "Mark nothing"}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        document = pick_document(corpus)
        marks = place.select(
            "Marks",
            [None, _NO_MARKS, *sorted(named.used)],
            place.MARKS,
            lambda topic: names.get(topic) or f"Mark {labels[topic or 0]}",
            230,
        )
        length = int(np.diff(corpus.document_starts)[document])
        cited = [*details(corpus.documents[document]), plural(length, "word")]
        literal.caption(" · ".join(cited))
        if length and st.button(
            "Changes of subject", type="tertiary", icon=":material/content_cut:"
        ):
            open_at(corpus, min(_focus(corpus, document)[0], corpus.tokens_of(document).stop - 1))
            st.switch_page("pages/changes.py")
        downloads.table("document-shares", lambda: share_table(model, labels), "All shares")
    text, summary = st.columns([3, 1], gap="medium")
    with text:
        browser_view("topics/reader", _reader(named, document, marks), "topics-reader", place.go)
    with summary:
        _summary(named, document)


def _summary(named: NamedModel, document: int) -> None:
    model, corpus = named.model, named.corpus
    if not document_words(model)[document]:
        literal.notice("This document has no modelled words, so it has no topics.")
        return
    shares = lists.largest(named, model.doc_topic_[document], 8)
    lists.topic_bars("Topics", "document-topics", named, shares, lambda topic: {"marks": topic})
    words = distinctive_words(corpus, groups.grouping(corpus, groups.DOCUMENT), document, 8)
    lists.counted("Words that set it apart", "distinctive-words", words)
    similar = similar_documents(model, document)
    rows = [
        lists.Row(name, overlap, f"{overlap:.0%}", {"view": "Document", "document": other})
        for other, (name, overlap) in zip(similar.index, similar.values, strict=True)
    ]
    lists.bars("Similar documents", "similar-documents", rows, lambda: similar)


def _reader(named: NamedModel, index: int, marks: int | None) -> dict[str, Any]:
    corpus = named.corpus
    document, tokens = corpus.documents[index], corpus.tokens_of(index)
    focus = _focus(corpus, index)
    quoted = whole_sentences(corpus, *focus) if focus[0] < focus[1] else focus
    pages = _pages(corpus, tokens)
    page = int(np.searchsorted(pages[1:-1], focus[0], "right"))
    first, stop = min(pages[page], quoted[0]), max(pages[page + 1], quoted[1])
    speakers = {
        at: text for at, text in speaker_labels(corpus, index).items() if first <= at < stop
    }
    cuts = sorted({first, stop, *focus, *quoted, *speakers}) if first < stop else [first, stop]
    blocks = [
        {
            "pieces": pieces,
            "speaker": speakers.get(start),
            "isQuoted": quoted[0] <= start < quoted[1],
            "isMatch": focus[0] <= start < focus[1] and list(quoted) != focus,
        }
        for start, pieces in zip(cuts, marked(named.model, index, cuts, marks), strict=False)
    ]
    topics = named.shown if marks is None else set(named.used) & {marks}
    offset = int(corpus.token_start[focus[0]]) if focus[0] < focus[1] else None
    return {
        "blocks": blocks,
        "styles": {
            k: {"colour": named.styles[k].colour, "label": named.styles[k].label} for k in topics
        },
        "isOneTopic": marks is not None,
        "strip": _strip(named, index, sorted(topics or named.shown)),
        "span": [tokens.start, tokens.stop],
        "pages": pages,
        "page": page,
        "place": [index, *focus],
        "source": ", ".join([document.id, *details(document)]),
        "focusSource": ", ".join([document.id, *details(document, offset)]),
    }


def _focus(corpus: Corpus, document: int) -> list[int]:
    """The first and stop token of what the reader came for, or else nothing, at the start."""
    focus, tokens = st.session_state.get(place.FOCUS), corpus.tokens_of(document)
    is_here = focus and tokens.start <= focus[0] <= focus[1] <= tokens.stop
    return focus if focus and is_here else [tokens.start, tokens.start]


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
    passages = slice(*corpus.document_passages[document : document + 2])
    words = passage_words(named.model)[passages]
    if not topics or len(words) < 2:
        return []
    firsts = np.arange(0, len(words), -(-len(words) // _STRIP_CELLS))
    sums = np.add.reduceat(named.model.passage_topic_[passages, topics] * words[:, None], firsts)
    shares = sums / np.add.reduceat(words, firsts).clip(1)[:, None]
    starts = corpus.passage_edges(document)[np.append(firsts, len(words))].tolist()
    return [
        {
            "first": first,
            "stop": stop,
            "share": round(float(row.max()), 3),
            "colour": named.styles[topics[row.argmax()]].colour,
            "label": named.styles[topics[row.argmax()]].label,
        }
        for (first, stop), row in zip(pairwise(starts), shares, strict=True)
    ]
