import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rtm
from rtm import Document, explore
from rtm.document import Turn
from rtm.explore import search_notes
from rtm.explore.excluding import to_exclude
from rtm.explore.query import join_terms
from rtm.explore.searching import find, rules_holding
from rtm.explore.uses import first_use
from sample_corpora import CATALOGUE

TEXTS = [
    Document("late", "İ 😀 Health care costs rise. We tax health. Care is taxed.", date="1994"),
    Document("none", "Health care costs fall, and taxes too."),
    Document("early", "Better health care\nfor the aged.", {"match": "yes"}, date="1961-01"),
]
AWKWARD = [
    "America's best is in America. CAMHS, not suicide: immigrants' war and peace, Dr. No.",
    "C++ or C? Pay $5, 50% of 1,000 or 3.5 at the café; co-operation by email. We won't.",
    "A heading\n\nThe U.S. site www.example.com/otters says 5 * 3 #metoo",
    "👍",
    "海のらっこが好き。ｶﾞｽと11月の東京、大阪でAI技術を学\nぶ。ปลากระป๋องอร่อย 中华人民共和国",
]
UNITS = ["words", "characters", "symbols"]


@pytest.fixture(scope="module")
def corpus():
    return rtm.prepare(TEXTS)


@cache
def awkward(units="words", stemming=False):
    return rtm.prepare(AWKWARD, rtm.Preparation(units=units, stemming=stemming, language="en"))


def found(corpus, query):
    return explore.search(corpus, query)["match"].tolist()


def notes(corpus, query):
    return " ".join(explore.search(corpus, query).attrs["notes"])


def test_the_concordance_quotes_the_original_with_true_offsets(corpus):
    table = explore.concordance(corpus, "HEALTH care")
    assert table["document"].tolist() == ["early", "late", "none"]
    assert table["after"][0] == " for the aged."
    assert table["match (metadata)"][0] == "yes"
    texts = {document.id: document.text for document in TEXTS}
    quoted = [texts[row.document][row.start : row.end] for row in table.itertuples()]
    assert quoted == table["match"].tolist()


def test_a_concordance_marks_where_it_cuts():
    table = explore.concordance(rtm.prepare(["long " * 40 + "otter" + " way" * 40]), "otter")
    assert re.fullmatch("…(long )+", table["before"][0])
    assert re.fullmatch("( way)+…", table["after"][0])


def test_the_first_use_is_the_earliest_by_date(corpus):
    assert first_use(corpus, find(corpus, "health care").matches).documents.tolist() == [2]


@pytest.mark.parametrize(
    ("order", "expected"),
    [("after", ["late", "none", "early"]), ("before", ["early", "late", "none"])],
)
def test_uses_sort_by_their_neighbours_within_the_document(corpus, order, expected):
    assert explore.concordance(corpus, "health care", order)["document"].tolist() == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Tax*", ["tax", "taxed", "taxes"]),
        ("*ed", ["taxed", "aged"]),
        ("health * costs", ["Health care costs"] * 2),
        ("tax h*", ["tax health"]),
        ("t.x*", []),
        ("(*[", []),
        ("*a" * 200, []),
        ("?!", []),
        ("aged OR costs fall OR tax*d", ["taxed", "costs fall", "aged"]),
        ("aged OR the aged OR aged", ["the aged"]),
        ('"aged" OR “costs fall”', ["costs fall", "aged"]),
        ('"aged OR taxes"', []),
        ("(aged OR taxes)", ["taxes", "aged"]),
        ("aged OR", ["aged"]),
        ("OR aged OR OR rise", ["rise", "aged"]),
        ('"aged', ["aged"]),
    ],
)
def test_stars_and_or(corpus, query, expected):
    assert found(corpus, query) == expected


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’", "„“", "«»", "‹›", "「」", "『』", "``"])
def test_any_quotation_marks_may_surround_a_search(marks):
    for query, expected in [("immigra*", "immigrants"), ("らっこ", "らっこ"), ("%", "%")]:
        assert found(awkward(), marks[0] + query + marks[1]) == [expected]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("camhs OR suicide", ["CAMHS", "suicide"]),
        ("america’s", ["America's"]),
        ("dr. no", ["Dr. No"]),
        ("camhs not suicide", ["CAMHS, not suicide"]),
        ("c++", ["C++"]),
        ("c#", []),
        ("$5", ["$5"]),
        ("50 ％", ["50%"]),
        ("*%", ["50%"]),
        ("#metoo", ["#metoo"]),
        ("#otters", []),
        ("👍", ["👍"]),
        ("1000", ["1,000"]),
        ("35", []),
        ("cafe", ["café"]),
        ("cafe\u0301", ["café"]),
        ("cafe*", ["café"]),
        ("cooperation", ["co-operation"]),
        ("co operation", ["co-operation"]),
        ("co-op*", ["co-operation"]),
        ("e-mail", ["email"]),
        ("wont", ["won't"]),
        ("won", []),
        ("US", ["U.S"]),
        ("otters", ["otters"]),
        ("example", ["www.example.com"]),
        ("heading the", ["heading\n\nThe"]),
        ("5 * 3", ["5 * 3"]),
        ("らっこ", ["らっこ"]),
        ("ら*が", ["らっこが"]),
        ("ガス", ["ｶﾞｽ"]),
        ("か", []),
        ("1月", []),
        ("ai技術", ["AI技術"]),
        ("学ぶ", ["学\nぶ"]),
        ("東京大阪", ["東京、大阪"]),
        ("กระป๋", ["กระป๋"]),
        ("民共", ["民共"]),
    ],
)
def test_what_occurs_is_found_and_nothing_else(query, expected):
    assert found(awkward(), query) == expected


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("america", "Not counted: “America's” (1 use)."),
        ("america*", ""),
        ("cafe", "“cafe” is found only as “café” (1 use)."),
        ("camhs OR zebra", "“zebra” does not occur."),
        ("migra", "only inside longer words. To find those, search for *migra*."),
        ("camhs or peace", "join them with OR."),
        ("war AND peace", "Only OR joins searches."),
    ],
)
def test_a_search_says_what_it_missed(query, said):
    assert notes(awkward(), query).endswith(said)
    assert bool(notes(awkward(), query)) == bool(said)


def test_a_sign_with_any_word_is_found_in_a_long_text():
    corpus = rtm.prepare(["we pay " * 6000 + "$5 or 7%", "$9"])
    assert found(corpus, "$* OR *%") == ["$5", "7%", "$9"]


def test_what_was_not_counted_is_one_search_away():
    wider = search_notes.widened(awkward(), find(awkward(), "america"))
    assert (found(awkward(), wider), notes(awkward(), wider)) == (["America's", "America"], "")


def test_a_speaker_whom_only_the_page_names_is_not_said_not_to_occur():
    corpus = rtm.prepare([Document("a", "Good morning", turns=(Turn(0, 12, "Dr Okafor"),))])
    assert "name of a speaker" in notes(corpus, "okafor")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("* *", "alone"),
        ('tax OR "*"', "alone"),
        ("a" * 2001, "at most 2,000"),
        ("tax AND aged", "cannot use AND"),
        ("health NOT care", "cannot use NOT"),
        (" ", "empty"),
        (None, "must be text"),
    ],
)
def test_a_search_that_cannot_be_made_is_refused(corpus, query, cause):
    with pytest.raises(rtm.InputError, match=cause):
        explore.concordance(corpus, query)


def test_wrong_arguments_are_named(corpus):
    for call, cause in [
        (lambda: explore.search(["a text"], "text"), "not a list"),
        (lambda: explore.search(rtm.LDA(), "text"), "fit"),
        (lambda: explore.concordance(corpus, "tax", "Word after"), "order"),
        (lambda: explore.collocations(corpus, "tax", window=0), "window"),
    ]:
        with pytest.raises(rtm.InputError, match=cause):
            call()


@pytest.mark.parametrize("query", ["zebra", "%", "👍", "。", "c++ OR らっ OR the"])
@pytest.mark.parametrize(
    "name", "search concordance collocations longer_phrases word_forms word_tree word_links".split()
)
def test_every_table_has_its_columns_whatever_is_found(name, query):
    table = getattr(explore, name)
    assert table(awkward(), query).columns.tolist() == table(awkward(), "of").columns.tolist()


def test_a_word_finds_all_that_the_models_count_as_that_word():
    corpus = rtm.prepare(TEXTS, rtm.Preparation(stemming=True))
    assert found(corpus, "tax") == found(corpus, "taxing") == ["tax", "taxed", "taxes"]
    assert found(corpus, "care cost") == ["care costs"] * 2
    assert found(corpus, "taxes health") == ["tax health"]
    french = rtm.prepare(["L'état est un état."], rtm.Preparation(language="fr"))
    assert (found(french, "état"), found(french, "l'état")) == (["L'état", "état"], ["L'état"])


@pytest.mark.parametrize(
    ("units", "text", "query", "expected"),
    [
        ("characters", "abcababc", "aba OR ca", ["ca", "aba"]),
        ("characters", "abcababc", "c*c", ["cababc"]),
        ("characters", "a*b ab", "a*b", ["a*b"]),
        ("characters", "ACGT", "cg", ["CG"]),
        ("symbols", "page_a cart page_b", "page_* OR cart", ["page_a", "cart", "page_b"]),
        ("symbols", 'WA OR CA * "x" x', "WA OR CA", ["WA OR CA"]),
        ("symbols", 'WA OR CA * "x" x', "*", ["*"]),
        ("symbols", 'WA OR CA * "x" x', '"x"', ['"x"']),
    ],
)
def test_other_units(units, text, query, expected):
    assert found(rtm.prepare([text], rtm.Preparation(units=units)), query) == expected


def test_a_slip_is_offered_words_that_exist(corpus):
    def offered(query):
        return search_notes.near_misses(corpus, find(corpus, query)).to_numpy().tolist()

    assert offered("Helth") == [["health", 4]]
    assert offered("aged zebra costs") == [["costs", 2], ["aged", 1]]


def assert_copy_is_found(corpus, data, longest):
    filled = np.flatnonzero(np.diff(corpus.document_starts)).tolist()
    tokens = corpus.tokens_of(data.draw(st.sampled_from(filled)))
    first = data.draw(st.integers(tokens.start, tokens.stop - 1))
    last = data.draw(st.integers(first, min(first + longest, tokens.stop - 1)))
    copied = corpus.wording(first, last)
    assert len(find(corpus, copied).matches)
    if corpus.preparation.units == "words":
        assert len(find(corpus, join_terms([f"“{copied}”", "zyzzyva"])).matches)


@given(st.sampled_from(["bulletin", "interviews", "japanese", "arabic", "abc"]), st.data())
def test_any_stretch_of_whole_words_copied_from_a_sample_is_found(key, data):
    assert_copy_is_found(sample(key), data, 40)


@cache
def sample(key):
    return rtm.prepare(
        CATALOGUE[key].load(), rtm.Preparation(units="characters") if key == "abc" else None
    )


BITS = [*"aBé1İßΣの京ก\n\n  .,-'’\"“(*%+$_:/😀\u00ad\u200bｶﾞ", " AND ", "n't", "www.", "e\u0301"]


@settings(max_examples=200)
@given(
    st.lists(st.sampled_from(BITS), max_size=14), st.sampled_from(UNITS), st.booleans(), st.data()
)
def test_any_stretch_of_whole_words_copied_from_any_text_is_found(bits, units, stemming, data):
    preparation = rtm.Preparation(units=units, stemming=stemming, language="en")
    assert_copy_is_found(rtm.prepare(["a " + "".join(bits)], preparation), data, 8)


@pytest.mark.parametrize(
    "query", ["america* OR dr. no", "co-operation OR the", "らっこ", "京", "heading the", "c++"]
)
@pytest.mark.parametrize("stemming", [False, True])
def test_excluding_a_search_removes_every_use(query, stemming):
    corpus = awkward(stemming=stemming)
    matches = find(corpus, query).matches
    texts = to_exclude(corpus, corpus.preparation, matches)
    after = rtm.prepare(AWKWARD, corpus.preparation.replace(excluded_phrases=texts))
    assert (after.token_word[matches.tokens()] == -1).all()
    assert len(after.kept.words) > len(corpus.kept.words) - 8


def test_the_rules_that_hold_a_search_are_those_whose_phrase_has_it():
    grammar = rtm.repair(sample("interviews"))
    for query in ("night", "the night", "i OR you"):
        wanted = [
            symbol
            for symbol in range(grammar.n_words, grammar.n_symbols)
            if any(f" {term} " in f" {grammar.labels[symbol]} " for term in query.split(" OR "))
        ]
        assert rules_holding(grammar, find(grammar.corpus, query).matches).tolist() == wanted
        assert wanted
