"""Offering the likeliest uncoded passages for one code."""

from __future__ import annotations

from functools import partial

import numpy as np
import streamlit as st

from rtm._core.memo import remembered
from rtm.explore.suggesting import Suggester
from rtm.meaning import encode_spans, identify
from rtm.meaning.catalogue import EncoderId
from rtm_explorer.features.codes import cards, gathering, place, suggesting, topics
from rtm_explorer.features.codes.suggesting import METHODS, Offer
from rtm_explorer.kit import coding, literal, meaning
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.place import get, segmented, select
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.items import Items
from rtm_explorer.pipeline.meaning import Choice

_METHOD, _ON_SHOW = "at_codes_method", "_codes_suggested"
_AT_A_TIME = 6
_CONTEXT_WORDS = 25


def show(page: place.Page) -> None:
    analysis, text, book = page.analysis, page.text, page.text.codebook
    with page.bar:
        items, filters = place.pick_items(text.corpus), place.pick_filters(text.corpus)
    with st.container(horizontal=True, vertical_alignment="center"):
        if book:
            _follow_new_code(page)
            paths = dict(zip(book.ids, book.paths, strict=True))
            code = book.number[select("Code", book.ids, place.SUGGESTED, paths.__getitem__, 300)]
            method = "words"
            if meaning.is_offered(analysis):
                names = {method: label.capitalize() for method, label in METHODS.items()}
                method = segmented("Suggest", names, _METHOD)
            topics.guide(page, code)
        topics.make_codes(page)
    if not book:
        literal.notice("Code a few passages, or make a code of a topic, and more are offered here.")
        return
    own = suggesting.evidence(text, items, code)
    with st.container(gap=None):
        literal.caption(" ".join(suggesting.record_sentences(text, code)))
        if not (len(own.accepted) or own.keywords):
            literal.notice("Give this code to a passage or two, and more like them are offered.")
            return
        literal.caption(suggesting.basis(own, items.unit))
        encoder = None
        if method == "meaning":
            encode = partial(_encoded, items)
            encoder = meaning.computed(analysis, "codes", "Read the text for meaning", encode)
            if encoder is None:
                return
        with st.spinner("Comparing the passages…", show_time=True):
            among = gathering.passes(text.corpus, items.cover, filters)
            suggester = _suggester(items, encoder)
            fresh = suggesting.offers(text, items, suggester, code, _AT_A_TIME, among)
    asked = (analysis.project.id, id(items), book.ids[code], encoder, filters)
    offers = _steady(asked, fresh, set(np.union1d(own.accepted, own.rejected).tolist()))
    with st.container():
        if not offers:
            literal.notice(f"No other {items.unit} is like this code.")
    cited, passages = cited_columns(analysis.project, text.corpus), [o.item for o in offers]
    reach = _CONTEXT_WORDS * (items.unit == "sentence")
    drawn, shown = cards.cards(text.corpus, list(map(items.stretch, passages)), reach, cited)
    data = {
        "cards": [card | {"reason": o.reason} for card, o in zip(drawn, offers, strict=True)],
        "code": {"id": book.ids[code], "path": book.paths[code]},
        "method": suggesting.detail_of(encoder),
        "coding": coding.payload(text, shown),
    }
    browser_view("codes/suggestions", data, "codes-suggestions", edits=place.edits(text))


def _follow_new_code(page: place.Page) -> None:
    """A code that has just been made of a topic is the one wanted, and at first, the commonest."""
    book, state = page.text.codebook, st.session_state
    key = f"_topic_codes-{page.analysis.project.id}"
    made = [id for id, code in zip(book.ids, book.codes, strict=True) if code.keywords]
    if new := [id for id in made if id not in state.get(key, made)]:
        state[place.SUGGESTED] = new[0]
    elif get(place.SUGGESTED, str) not in book.number:
        state[place.SUGGESTED] = book.ids[page.text.counts.argmax()]
    state[key] = made


def _steady(asked: object, fresh: list[Offer], judged: set[int]) -> list[Offer]:
    """Those on show keep their order as the ranking learns, so none changes under the pointer."""
    before, shown = st.session_state.get(_ON_SHOW, (None, []))
    kept = {offer.item: offer for offer in shown if before == asked and offer.item not in judged}
    offers = [*kept.values(), *(offer for offer in fresh if offer.item not in kept)][:_AT_A_TIME]
    st.session_state[_ON_SHOW] = asked, offers
    return offers


def _encoded(items: Items, choice: Choice) -> EncoderId:
    """The model, once it has read the items."""
    encoder = identify(choice, items.corpus)
    _suggester(items, encoder)
    return encoder


@remembered
def _suggester(items: Items, encoder: EncoderId | None) -> Suggester:
    spans = items.corpus, items.firsts, items.stops
    return Suggester(*spans, encode_spans(*spans, encoder) if encoder else None)
