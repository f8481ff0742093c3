import numpy as np
import pytest

import rtm
from rtm import explore
from rtm.explore.suggesting import Evidence, Suggester

SUBJECTS = {
    "Pay": "wage salary bonus pension overtime payslip raise income tax rent",
    "Sleep": "night tired insomnia awake nap pillow dream alarm snore bed",
    "Food": "canteen lunch soup bread salad coffee hungry snack kitchen meal",
    "Travel": "train bus bicycle traffic commute ticket station delay road parking",
}
LABELS = np.arange(160) % 4


@pytest.fixture(scope="module")
def corpus():
    rng, words = np.random.default_rng(0), [each.split() for each in SUBJECTS.values()]
    return rtm.prepare([f"The {' and '.join(rng.choice(words[k], 3, False))}." for k in LABELS])


@pytest.fixture(scope="module")
def suggester(corpus):
    return Suggester(corpus, corpus.document_starts[:-1], corpus.document_starts[1:])


def test_one_example_a_code_reaches_texts_that_share_no_word_with_it(corpus):
    scores = explore.suggest_codes(corpus, {name: [k] for k, name in enumerate(SUBJECTS)})
    assert list(scores.columns) == list(SUBJECTS)
    assert (scores.to_numpy().argmax(axis=1) == LABELS).all()


def test_a_single_code_ranks_its_texts_first_and_a_rejected_one_last(corpus):
    scores = explore.suggest_codes(corpus, {"Pay": [0, 4, 8]}, rejected={"Pay": [12]})["Pay"]
    assert (LABELS[scores.nlargest(30).index] == 0).all()
    assert scores[12] == scores.min()


def test_a_suggestion_is_new_and_gives_its_reason(corpus, suggester):
    among = np.arange(160) < 100
    found = suggester.suggest(Evidence([0, 4], [8]), [Evidence([1]), Evidence([4])], 8, among)
    assert len(found) == 8
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)
    examples = corpus.documents[0].text + corpus.documents[4].text
    for unit, _, nearest, words in found:
        assert (LABELS[unit], unit in (0, 4, 8), unit < 100, nearest in (0, 4)) == (0, 0, 1, 1)
        assert words
        assert all(word in examples and word in corpus.documents[unit].text for word in words)


def test_rejections_teach(suggester):
    def meals(code):
        return sum(LABELS[each.unit] == 2 for each in suggester.suggest(code, n=20))

    assert meals(Evidence([0, 2], [6, 10, 14, 18, 22])) < meals(Evidence([0, 2]))


def test_keywords_are_enough_to_start_from(suggester):
    found = suggester.suggest(Evidence(keywords=["insomnia", "pillow", "unheard"]), [Evidence([0])])
    assert {(LABELS[each.unit], each.nearest) for each in found} == {(1, None)}
    assert suggester.suggest(Evidence()) == suggester.suggest(Evidence(keywords=["unheard"])) == []


def test_meaning_links_texts_with_no_word_in_common():
    texts = ["My wages are low.", "I lie awake.", "The salary is poor.", "Insomnia again.", "?"]
    scores = explore.suggest_codes(rtm.prepare(texts), {"Pay": [0], "Sleep": [1]}, meaning=True)
    assert list(scores.idxmax(axis=1))[:4] == ["Pay", "Sleep", "Pay", "Sleep"]


@pytest.mark.parametrize("texts", [["one text"], ["red fox", "blue hen", "!"], ["a cat"] * 3])
def test_tiny_corpora_get_finite_scores(texts):
    scores = explore.suggest_codes(rtm.prepare(texts), {"A": [0], "B": [len(texts) - 1]})
    assert np.isfinite(scores.to_numpy()).all()


@pytest.mark.parametrize(
    "examples", [{}, [1], {"Pay": []}, {"Pay": [160]}, {"Pay": [-1]}, {"Pay": "a"}, {"Pay": [1.5]}]
)
def test_bad_examples_are_refused(corpus, examples):
    with pytest.raises(rtm.InputError, match=r"documents|example"):
        explore.suggest_codes(corpus, examples)
