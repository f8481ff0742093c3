"""Everything about one word or phrase."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from rtm._core.arrays import distinct
from rtm._core.wording import first_of, plural
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore import neighbours, search_notes
from rtm.explore.citing import citation
from rtm.explore.palette import NEUTRAL
from rtm.explore.query import join_terms
from rtm.explore.searching import Search, as_typed, find
from rtm.explore.uses import first_use, topics_of
from rtm_explorer.features.topics import citations, exclusion, groups, keeping, lists, place, uses
from rtm_explorer.kit import callbacks, literal
from rtm_explorer.kit.component import browser_view
from rtm_explorer.kit.place import get
from rtm_explorer.pipeline.named_model import NamedModel

_COMPARED = "at_search_compared"
_MOST_COMPARED = 5
_CLOUD_WORDS = 120
_LISTED = 10


def show(named: NamedModel) -> None:
    corpus = named.corpus
    try:
        search = find(corpus, get(place.QUERY, str, ""))
    except InputError as error:
        literal.notice(str(error), "warning")
        return
    if not search.query:
        _cloud(named)
        return
    if not len(search.matches):
        literal.notice(" ".join([*search_notes.notes(corpus, search), search_notes.SYNTAX]))
        place.button(
            "Search by meaning instead", {"view": "meaning", "question": search.name, "like": None}
        )
        with st.container(width=400):
            _first_rows(
                "Words like it", "near-misses", search, search_notes.near_misses(corpus, search)
            )
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        headline = st.empty()
        cited = citations.pick_columns(named)
        keeping.button(named.analysis, corpus, search)
        exclusion.button(named.analysis, corpus, search.matches)
        with headline:
            _headline(corpus, search, cited)
    lists_column, uses_column = st.columns([1, 3], gap="medium")
    with uses_column:
        _uses(corpus, search, cited)
    with lists_column:
        _lists(named, search)


def _headline(corpus: Corpus, search: Search, cited: Sequence[str]) -> None:
    matches = search.matches
    first = first_use(corpus, matches)
    ((document, start, _),) = first.spans()
    n_documents = len(distinct(matches.documents))
    wider = search_notes.widened(corpus, search)
    data = {
        "query": search.name,
        "counts": f"{plural(len(matches), 'use')} in {plural(n_documents, 'document')}",
        "first": citation(corpus.documents[document], cited, start),
        "move": uses.reading_at(corpus, first),
        "notes": " ".join(search_notes.notes(corpus, search)),
        "wider": wider and lists.search_for(wider),
    }
    browser_view("topics/headline", data, "search-headline", place.go)


def _lists(named: NamedModel, search: Search) -> None:
    corpus, matches = named.corpus, search.matches
    topics = topics_of(named.model, matches)
    nothing = "None: it is a stop word, was left out, or is in hidden topics."
    with st.container(gap=None):
        lists.topic_shares("Its topics", "search-topics", named, topics.shares, 5, empty=nothing)
        if topics.n_uses < len(matches) and topics.shares.any():
            literal.caption(f"From {topics.n_uses:,} of its {len(matches):,} uses, evenly spread.")
    longer = neighbours.longer_phrases(corpus, matches, _LISTED)
    note = f"The {_LISTED} commonest." if len(longer) == _LISTED else ""
    _first_rows("Longer phrases", "longer-phrases", search, longer, note, "None is repeated.")
    _first_rows(
        "Words nearby", "nearby-words", search, neighbours.nearby_words(corpus, matches, None)
    )
    forms = search_notes.word_forms(corpus, search)
    if len(forms) > 1:
        note = f"The search counts {forms['counted'].sum():,} of them, listed first."
        _first_rows(
            "Word forms", "word-forms", search, forms, "" if forms["counted"].all() else note
        )


def _first_rows(
    heading: str, slug: str, search: Search, table: pd.DataFrame, note: str = "", empty: str = ""
) -> None:
    """The head of a table of words and their uses. Its data is the whole table."""
    rows = [
        lists.Row(text, count, f"{count:,}", lists.search_for(join_terms([text])))
        for text, count, *_ in table.head(_LISTED).itertuples(index=False)
    ]
    note = f"{first_of(len(rows), len(table), 'word')} {note}".strip()
    title = f"“{search.name}”: {heading.lower()}, with their uses"
    lists.bars(heading, slug, rows, lambda: table, empty, note, saved_title=title)


def _uses(corpus: Corpus, search: Search, cited: Sequence[str]) -> None:
    with st.container(horizontal=True):
        grouping, chosen = groups.pick(corpus)
        others = _pick_compared()
    queries, matches = [search.query], search.matches
    if chosen:
        anchors = matches.anchors(corpus)
        matches = matches[(anchors >= 0) & (chosen.grouping.group_of(anchors) == chosen.group)]
    with st.container(gap=None):
        with st.container(gap=None):
            queries += [query for query in others if _can_compare(corpus, query)]
        groups.rate_chart(corpus, grouping, list(dict.fromkeys(queries)), chosen)
        where = f" in {chosen.grouping.labels[chosen.group]}" if chosen else ""
        uses.show(corpus, search, matches, where, cited)


def _pick_compared() -> list[str]:
    state = st.session_state
    saved, widget = get(_COMPARED, list[str], [])[:_MOST_COMPARED], "compare-with"
    if state.get(widget) != saved:
        state[widget] = saved
    st.multiselect(
        "Compare with",
        [],
        key=widget,
        placeholder="Compare with other words",
        accept_new_options=True,
        max_selections=_MOST_COMPARED,
        label_visibility="collapsed",
        on_change=callbacks.lasting(lambda: state.update({_COMPARED: state[widget]})),
    )
    return saved


def _can_compare(corpus: Corpus, query: str) -> bool:
    """Says what is wrong with a search to compare with, or what it missed."""
    try:
        search = find(corpus, query)
    except InputError as error:
        literal.notice(f"“{query}” is not drawn. {error}", "warning")
        return False
    if said := search_notes.notes(corpus, search):
        literal.caption(f"In the comparison: {' '.join(said)}")
    return bool(search.query)


def _cloud(named: NamedModel) -> None:
    corpus, model = named.corpus, named.model
    commonest = neighbours.commonest_words(corpus)
    with st.container(gap=None):
        lists.title("The commonest words", "words", lambda: commonest)
        literal.caption(
            f"Click one, or search above for any word or phrase. {search_notes.SYNTAX} "
            "Each word is underlined in the colour of its main topic. "
            + first_of(_CLOUD_WORDS, len(commonest), "word", "commonest")
        )
    words = []
    for word, count in commonest.head(_CLOUD_WORDS).itertuples(index=False):
        style = named.styles[model.word_counts_[:, corpus.word_index[word]].argmax()]
        colour, topic = (NEUTRAL, "a hidden topic") if style.hidden else (style.colour, style.label)
        title = f"{plural(count, 'use')}, mostly in {topic}"
        key = {name: getattr(style, name) for name in ("number", "name", "colour", "ink")}
        shown = {"word": word, "uses": count, "colour": colour, "title": title}
        words.append({**shown, "topic": None if style.hidden else key})
    browser_view("topics/cloud", words, "search-cloud", place.go)
    texts = exclusion.excluded(named.analysis)
    counts = pd.DataFrame({"excluded": texts, "uses": [len(as_typed(corpus, t)) for t in texts]})
    with st.container(width=400):
        lists.counted("Excluded from the models", "excluded", counts)
