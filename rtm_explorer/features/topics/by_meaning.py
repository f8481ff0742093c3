"""The passages about a question, or like another passage, whatever their wording."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from rtm._core.arrays import Ints
from rtm._core.wording import first_of, plural, shortened
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore import meaning_ranking
from rtm.explore.meaning_ranking import Ranking
from rtm.explore.meaning_search import CLOSEST, excerpt_of, ranked_excerpts, ranked_table
from rtm.explore.palette import NEUTRAL
from rtm.meaning import identify
from rtm_explorer.features.topics import citations, passages, place
from rtm_explorer.kit import document_picker, downloads, forms, literal, meaning
from rtm_explorer.kit.place import get, segmented
from rtm_explorer.pipeline.meaning import Choice
from rtm_explorer.pipeline.named_model import NamedModel

_AT_A_TIME = 8
_DOWNLOADED = 200
_EXAMPLE_CHARACTERS = 300
_SCOPE = "at_search_scope"
_SCOPES = {"all": "All documents", "one": "One document"}
_OFFER = "Read the text for meaning"
_INTRO = (
    "Ask a question, or describe a subject in your own words, to get the passages about it "
    "whatever their wording. To find and count an exact word or phrase, use Search."
)


def show(named: NamedModel) -> None:
    corpus, question = named.corpus, get(place.QUESTION, str, "").strip()
    example = _example(corpus)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with forms.Form("question") as form, row:
        ask, example_question = partial(_ask_as_typed, form), "What do people worry about?"
        form.text(
            "question", "Question or subject", question, placeholder=example_question, on_change=ask
        )
        form.button("Find passages", _ask)
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        documents = _scope(corpus)

    def rank(choice: Choice) -> Ranking | None:
        if example:
            return meaning_ranking.by_likeness(corpus, *example, choice, documents)
        if question:
            return meaning_ranking.by_question(corpus, question, choice, documents)
        meaning_ranking.window_vectors(corpus, identify(choice, corpus))
        return None

    if example:
        like = excerpt_of(corpus, *example, [])
        literal.notice(f"More like “{shortened(like.text, _EXAMPLE_CHARACTERS)}” ({like.source})")
    elif not question:
        literal.caption(_INTRO)
    ranking = meaning.computed(named.analysis, "search", _OFFER, rank, bar)
    if ranking:
        _results(named, ranking, "Closest in meaning", "closest")
    elif question and not example:
        ranking = meaning_ranking.by_words(corpus, question, documents)
        _results(named, ranking, "Without meaning: passages that share its words", "best")


def _ask(values: dict[str, Any]) -> None:
    if not values["question"].strip():
        raise InputError("Type a question, or a few words on a subject.")
    move = {"view": "meaning", "question": values["question"].strip(), "like": None}
    if not place.is_at(move):
        place.go(move)


def _ask_as_typed(form: forms.Form) -> None:
    """Enter asks too."""
    if form.values()["question"].strip():
        _ask(form.values())


def _example(corpus: Corpus) -> tuple[int, int] | None:
    """The tokens that more like them were asked for, if they lie in one document of this text."""
    first, stop = get(place.LIKE, tuple[int, int], (0, 0))
    if not 0 <= first < stop <= corpus.n_tokens:
        return None
    return first, min(stop, corpus.tokens_of(corpus.document_of(first)).stop)


def _scope(corpus: Corpus) -> Ints | None:
    """Documents of one passage each, such as survey answers, are not worth searching singly."""
    if not 1 < len(corpus) < len(meaning_ranking.cuts_of(corpus).documents) / 2:
        return None
    if segmented("Search in", _SCOPES, _SCOPE, on_change=lambda: place.go({})) == "all":
        return None
    return np.array([document_picker.pick_document(corpus)])


def _results(named: NamedModel, ranking: Ranking, heading: str, which: str) -> None:
    corpus, total = named.corpus, len(ranking.passages)
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.heading(heading)
        cited = citations.pick_columns(named)
        downloads.table(
            "closest-passages", lambda: ranked_table(corpus, ranking, _DOWNLOADED, cited)
        )
    excerpts = ranked_excerpts(corpus, ranking, _AT_A_TIME * (place.page() + 1), cited)
    note = first_of(len(excerpts), total, "passage", which)
    if total > _DOWNLOADED:
        note += f" Data holds the {which} {_DOWNLOADED:,}."
    if which == "closest":
        literal.caption(
            f"This puts {plural(total, 'passage')} in order, and counts nothing: some come first "
            "even if none is about it."
        )
    note = note if excerpts else "There is no such passage."
    styles = {CLOSEST: {"colour": NEUTRAL, "label": "The closest part of the passage"}}
    has_more = len(excerpts) < total
    passages.show_cards(named, excerpts, "closest-passages", note, has_more, styles, marks=-1)
