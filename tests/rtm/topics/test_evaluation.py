"""Scores, held-out text, the comparison, the sweep and stability."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import rtm
from rtm import evaluation
from rtm.evaluation import TopicWords, hold_out, likelihood, match_topics
from tests.naive import topic_models as naive


def grammar_of(documents, min_count=3):
    return rtm.repair(rtm.Corpus.from_tokens(documents), min_count)


@given(st.lists(st.lists(st.sampled_from("abcde"), max_size=5), min_size=1, max_size=150))
def test_npmi_equals_its_definition(documents):
    documents = [["a"], ["b", "c"], *documents]
    corpus = rtm.Corpus.from_tokens(documents)
    scores = evaluation.npmi([np.arange(3), np.array([2, 0]), np.array([1])], corpus)
    assert_allclose(scores, [naive.npmi("abc", documents), naive.npmi("ca", documents), np.nan])


def test_diversity_is_the_share_of_distinct_words():
    assert evaluation.diversity([np.array([0, 1]), np.array([1, 2]), np.array([], int)]) == 0.75


def test_topics_are_matched_by_their_words_across_vocabularies():
    a = TopicWords(["ship", "tax", "corn"], np.array([[1, 0, 0], [0, 0.5, 0.5], [0, 0, 1]]))
    b = TopicWords(["tax", "gold", "ship"], np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]]))
    partners, similarity = match_topics(a, b)
    assert partners.tolist() == [1, 0, -1]
    assert_allclose(similarity, [1, 0.5**0.5, 0])


def test_nothing_in_held_out_documents_changes_training(speeches):
    documents = [document.text for document in speeches.corpus.documents[:20]]
    preparation = rtm.Preparation(min_word_count=3, passage_length=150)
    others = ["Zebra herds roam, zebra herds roam. " * 50 + documents[d + 1] for d in (0, 10)]
    changed = [others[0], *documents[1:10], others[1], *documents[11:]]
    one, other = (
        hold_out(rtm.repair(rtm.prepare(texts, preparation), 4)).training
        for texts in (documents, changed)
    )
    assert one.corpus.vocabulary == other.corpus.vocabulary
    assert_array_equal(one.rules, other.rules)
    assert_array_equal(rtm.RTM(5).fit(one).topic_word_, rtm.RTM(5).fit(other).topic_word_)


@pytest.mark.parametrize(
    ("turn", "observed", "scored"), [(None, "abcab", "cab"), (2, "abbcb", "caa")]
)
def test_held_out_passages_are_halved_and_lose_unknown_words(turn, observed, scored):
    split = hold_out(grammar_of([list("abcabca?b"), list("abc")]), turn)
    words = split.training.corpus.vocabulary
    spelled = [
        "".join(words[w] for w in g.corpus.kept.words) for g in (split.observed, split.scored)
    ]
    assert spelled == [observed, scored]
    assert (split.n_scored, split.by_document) == (3, False)


def test_held_out_nats_equal_a_sum_over_each_tree(planted):
    split = hold_out(planted)
    model = rtm.RTM(3, preset="paper", alpha=0.5).fit(split.training)
    parameters = split.training.rules, model.topic_word_, model.left_, model.right_

    def rows(grammar, document):
        return np.array([naive.inside(root, *parameters) for root in grammar.sequence(document)])

    total = sum(
        np.log(rows(split.scored, d) @ naive.fold_in(rows(split.observed, d), model.alpha_)).sum()
        for d in range(20)
    )
    expected = -total / split.n_scored
    assert likelihood.nats_given_trees(model, split) == pytest.approx(expected, abs=1e-3)


def test_with_one_topic_every_model_pays_what_word_frequencies_cost(speeches):
    """So stop words that are set aside, and phrases, are all charged per original word."""
    split = hold_out(speeches)
    counts = split.training.corpus.word_counts
    expected = -np.log(counts / counts.sum())[split.scored.corpus.kept.words].mean()
    lda = rtm.LDA(1, beta=1e-4).fit(split.training.corpus)
    assert likelihood.nats_of_words(lda, split) == pytest.approx(expected, abs=1e-4)
    for preset in ("themes", "paper"):
        model = rtm.RTM(1, preset=preset, beta=1e-4).fit(split.training)
        assert likelihood.nats_given_trees(model, split) == pytest.approx(expected, abs=1e-4)


def test_shapes_cost_one_coin_a_node():
    split = hold_out(grammar_of([list("ababc" * 2), list("abcabcabab")], min_count=2))
    assert [split.training.phrase(s) for s in split.training.symbols] == ["a b c"] * 2 + ["a b"] * 2
    assert [split.scored.phrase(s) for s in split.scored.symbols] == ["a b", "a b c"]
    # Training has 4 roots, all splits; 6 left children, 2 of them splits; and 6 right, no splits.
    chance = (4.5 / 5) ** 2 * (4.5 / 7) ** 2 * (2.5 / 7) * (6.5 / 7) ** 3
    assert likelihood.nats_of_shapes(split) == pytest.approx(-np.log(chance) / 5)


def test_the_comparison_flatters_rtm_until_it_is_charged(speeches):
    result = evaluation.compare(speeches, 8)
    paper, words, symbols, themes, lda = result.entrants
    assert max(paper.nats, symbols.nats) < words.nats < paper.nats + paper.shape_nats
    assert words.shape_nats == symbols.shape_nats == lda.shape_nats == 0
    assert themes.coherence > paper.coherence
    assert all(0.3 < entrant.diversity <= 1 and entrant.seconds > 0 for entrant in result.entrants)
    assert set(symbols.top_words[0]) <= set(speeches.corpus.vocabulary)


@pytest.mark.parametrize("n_topics", [3, 7, 12])
def test_the_sweep_finds_the_planted_number(plant, n_topics):
    grammar = rtm.repair(rtm.Corpus.from_tokens(plant(n_topics, 60 * n_topics, seed=5)[0]))
    assert evaluation.sweep(grammar).suggested == n_topics
    result = evaluation.sweep(grammar, range(n_topics - 2, n_topics + 4))
    assert result.suggested == n_topics
    assert result.nats[0] > result.nats[1] > result.nats[2]


@pytest.mark.parametrize(
    ("energy", "suggested"),
    [
        ([0, 5, 8, 9, 8], 4),
        ([0, 5, 10, 10.1, 10.2], 3),
        ([0, 4, 7, 9, 10], 5),
        ([3, 2, 1, 0, 0], 1),
        ([1, 1, 1 + 1e-7, 1, 1], 1),
        ([0, 1, 1, 1, 1 + 1e-7], 2),
    ],
)
def test_the_suggestion_is_the_peak_or_a_sharp_elbow(energy, suggested):
    counts, zeros = np.arange(1, 6), np.zeros(5)
    assert (
        evaluation.Sweep(counts, np.array(energy), zeros, 0, zeros, counts).suggested == suggested
    )


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"fewest": 9, "most": 22}, [9, 10, 12, 15, 20, 22]),
        ({"fewest": 5, "most": 16, "step": 5}, [5, 10, 15]),
        ({"most": 1}, [1]),
        ({"fewest": 400}, [400]),
    ],
)
def test_the_numbers_tried(planted, options, counts):
    assert evaluation.SweepSettings(**options).topic_counts(planted) == counts


@pytest.mark.parametrize("name", ["lda", "rtm"])
def test_planted_topics_are_stable_and_spare_ones_are_not(planted, name):
    def stability(n_topics):
        model = (
            rtm.RTM(n_topics).fit(planted)
            if name == "rtm"
            else rtm.LDA(n_topics).fit(planted.corpus)
        )
        return model, evaluation.stability(model, n_seeds=3)

    model, result = stability(5)
    assert (result.seeds, result.times_found) == ([1, 2, 3], [3] * 5)
    assert result.per_topic.min() > 0.99
    assert [words[0] for words in result.partner_words[2]] == [w[0] for w in model.top_words()]
    assert stability(15)[1].per_topic.min() < 0.7


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda g: evaluation.compare(grammar_of([list("abcababc")])), "too short"),
        (lambda g: evaluation.compare(g.corpus), "needs a Grammar, not a Corpus"),
        (lambda g: evaluation.sweep(g.corpus), "needs a Grammar, not a Corpus"),
        (lambda g: evaluation.sweep(g, []), "not 0"),
        (lambda g: evaluation.sweep(g, range(1, 200)), "not 199"),
        (lambda g: evaluation.SweepSettings(fewest=5, most=3), "must not be more"),
    ],
)
def test_what_cannot_be_judged_names_its_cause(planted, attempt, cause):
    with pytest.raises(rtm.InputError, match=cause):
        attempt(planted)
