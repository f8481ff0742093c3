"""Everything about one word or phrase."""

import numpy as np
import pandas as pd
import streamlit as st

from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore import collocations, matching
from rtm.explore.estimates import rate_table, word_rate
from rtm.explore.matching import Matches
from rtm.explore.palette import topic_colour
from rtm.explore.quoting import details
from rtm_explorer.features.topics import exclusion, groups, lists, place, trend_chart, uses
from rtm_explorer.kit import literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline.named_model import NamedModel

_CLOUD_WORDS = 120
_MOST_COMPARED = 5


def show(named: NamedModel) -> None:
    corpus = named.corpus
    query = (st.session_state.get(place.QUERY) or "").strip()
    if not query:
        _cloud(named)
        return
    try:
        matches = matching.search(corpus, query)
    except InputError as error:
        literal.notice(str(error), "warning")
        return
    if not len(matches):
        literal.notice(f"“{query}” does not occur. A * stands for any letters, as in immigra*.")
        lists.counted("Spelled alike", "near-misses", matching.near_misses(corpus, query))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        _headline(corpus, matches)
        exclusion.button(named.analysis, corpus, matches)
    company_column, uses_column = st.columns([1, 3], gap="medium")
    with uses_column:
        _uses(corpus, matches)
    with company_column:
        shares = lists.largest(named, matching.topics_of(named.model, matches), 5)
        nothing = "None: it is a stop word, was left out, or is in hidden topics."
        lists.topic_bars("Its topics", "search-topics", named, shares, empty=nothing)
        longer = collocations.longer_phrases(corpus, matches, 10)
        lists.counted("Longer phrases", "longer-phrases", longer, "None is repeated.")
        lists.counted(
            "Words nearby", "nearby-words", collocations.nearby_words(corpus, matches, 10)
        )
        forms = matching.forms_found(corpus, matches)
        if len(forms) > 1:
            lists.counted("Word forms", "word-forms", forms)


def _headline(corpus: Corpus, matches: Matches) -> None:
    first = matching.first_use(corpus, matches)
    document = corpus.documents[corpus.document_of(first)]
    count = len(np.unique(corpus.document_of(matches.firsts)))
    data = {
        "query": matches.query,
        "counts": f"{plural(len(matches), 'use')} in {plural(count, 'document')}",
        "first": ", ".join([document.id, *details(document, int(corpus.token_start[first]))]),
        "move": uses.reading_at(corpus, first, matches.length),
    }
    browser_view("topics/headline", data, "search-headline", place.go)


def _uses(corpus: Corpus, matches: Matches) -> None:
    with st.container(horizontal=True):
        division = groups.pick_division(corpus)
        grouping = division.grouping
        own = trend_chart.Series(
            matches.query, topic_colour(0), 0, word_rate(grouping, matches.firsts)[0]
        )
        chosen = groups.pick_group(corpus, division, [own])
        others = st.multiselect(
            "Compare with",
            [],
            placeholder="Compare with other words",
            accept_new_options=True,
            max_selections=_MOST_COMPARED,
            label_visibility="collapsed",
        )
    searches = {query: matching.search(corpus, query).firsts for query in [matches.query, *others]}
    series = [own] + [
        trend_chart.Series(query, topic_colour(index), 0, word_rate(grouping, firsts)[0])
        for index, (query, firsts) in enumerate(searches.items())
        if index
    ]
    firsts = matches.firsts
    if chosen:
        firsts = firsts[chosen.grouping.group_of(firsts) == chosen.group]
    with st.container(gap=None):
        groups.chart(
            "word-use",
            division,
            series,
            trend_chart.RATE,
            chosen,
            lambda: rate_table(grouping, searches),
        )
        where = f" in {chosen.grouping.labels[chosen.group]}" if chosen else ""
        uses.show(corpus, matches, firsts, where)


def _cloud(named: NamedModel) -> None:
    corpus, model = named.corpus, named.model
    with st.container(gap=None):
        lists.title("The commonest words", "words", lambda: collocations.commonest_words(corpus))
        literal.caption(
            "Click one, or search above for any word or phrase. A * stands for any letters. "
            "Each word is underlined in the colour of its main topic."
        )
    words = []
    for word, count in collocations.commonest_words(corpus, _CLOUD_WORDS).itertuples(index=False):
        style = named.styles[model.word_counts_[:, corpus.word_index[word]].argmax()]
        words.append({"word": word, "uses": count, "colour": style.colour, "topic": style.label})
    browser_view("topics/cloud", words, "search-cloud", place.go)
    texts = exclusion.excluded(named.analysis)
    counts = pd.DataFrame({"excluded": texts, "uses": [len(corpus.find(t)[0]) for t in texts]})
    with st.container(width=400):
        lists.counted("Excluded from the models", "excluded", counts)
