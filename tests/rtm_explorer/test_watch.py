"""The trace of training, and the player's data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rtm
from rtm_explorer.features.train import small_text, watch_payload
from rtm_explorer.features.train.small_text import SmallText
from sample_corpora import CATALOGUE


@pytest.fixture(scope="module")
def grammar():
    return rtm.repair(rtm.prepare(CATALOGUE["bulletin"].load()))


@pytest.mark.parametrize("seed", range(3))
def test_the_bound_rises_and_every_occurrence_is_counted_once(grammar, seed):
    trace, corpus = rtm.trace_training(grammar, 5, seed), grammar.corpus
    assert (np.diff(trace.bounds) > 0).all()
    modelled = grammar.holding(np.flatnonzero(~corpus.is_stop))
    for counts in trace.symbol_counts:
        assert_allclose(counts.sum(axis=1)[modelled], grammar.frequencies[modelled])

    by_lda = rtm.trace_training(corpus, 5, seed)
    assert (np.diff(by_lda.bounds) > 0).all()
    assert_allclose(by_lda.passage_counts[-1].sum(axis=1), np.diff(corpus.content.passage_starts))


def test_topics_form_from_nothing(grammar):
    data = watch_payload.forming(SmallText(grammar, "it"), "RTM", 5, 0).data
    first, last = data["frames"][0], data["frames"][-1]
    assert max(first["certainty"]) < 40
    assert any({"library", "books"} <= set(words) for words in last["lists"])
    written = (zip(p["gaps"], [*p["words"], ""], strict=True) for p in data["passages"])
    text = "".join(gap + word for pieces in written for gap, word in pieces)
    assert text == grammar.corpus.documents[0].text


def test_a_pass_marks_each_rule_where_it_occurs_and_takes_its_parts_first(grammar):
    data = watch_payload.one_pass(SmallText(grammar, "it"), 5, 0).data
    words = [word.lower() for passage in data["passages"] for word in passage["words"]]
    phrases = [rule["text"] for rule in data["rules"]]
    assert "harbour wall" in " ".join(phrases)
    for at, rule in enumerate(data["rules"]):
        assert {" ".join(words[first : last + 1]) for first, last in rule["spans"]} == {
            rule["text"]
        }
        assert sum(rule["counts"]) == pytest.approx(len(rule["spans"]), abs=0.3)
        assert not {part["text"] for part in rule["parts"]} & set(phrases[at:])


def test_a_long_text_gives_a_small_one_and_says_so():
    corpus = rtm.prepare(CATALOGUE["sotu"].load()[-2:])
    of_model = small_text.of_model(rtm.LDA(8, n_starts=1).fit(corpus))
    of_document = small_text.of_document(corpus, 1)
    assert "passages from" in of_model.source and "the first 1,500 words" in of_document.source
    assert all(1000 < text.grammar.corpus.n_tokens < 2200 for text in (of_model, of_document))
    with pytest.raises(rtm.InputError, match="at most 10,000 words"):
        rtm.trace_training(corpus)


def test_a_text_with_no_rule_has_no_pass_but_still_trains():
    text = SmallText(rtm.repair(rtm.prepare(["Fish swim.", "Trains leave."])), "it")
    assert watch_payload.forming(text, "RTM", 8, 0).data["frames"]
    with pytest.raises(rtm.InputError, match="No phrase repeats"):
        watch_payload.one_pass(text, 2, 0)
