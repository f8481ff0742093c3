"""The models, in scikit-learn's own hands and in a notebook."""

import pickle
import subprocess
import sys

import lxml.html
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import dirichlet_multinomial
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.validation import check_is_fitted

import filters
import rtm

THEMES = [
    "boat harbour tide crab sail anchor net quay".split(),
    "wheat barn plough sheep field harvest tractor hay".split(),
    "train rail ticket platform signal carriage station guard".split(),
]
LABELS = np.arange(60) % 3
_random = np.random.default_rng(0)
TEXTS = [" ".join(_random.choice(THEMES[label], 24)) for label in LABELS]
models = pytest.mark.parametrize("kind", [rtm.LDA, rtm.RTM, rtm.DirichletMixture])


def size_of(kind):
    return "n_components" if kind is rtm.DirichletMixture else "n_topics"


@models
def test_a_clone_has_the_parameters_and_not_the_fit(kind):
    model = kind(3, seed=5).fit(TEXTS)
    twin = clone(model)
    assert twin.get_params() == model.get_params() == dict(model.settings)
    assert (twin.get_params()[size_of(kind)], twin.seed) == (3, 5)
    check_is_fitted(model)
    with pytest.raises(NotFittedError):
        check_is_fitted(twin)
    assert_array_equal(twin.fit_transform(iter(TEXTS), LABELS), model.transform(TEXTS))
    assert_array_equal(pickle.loads(pickle.dumps(model)).transform(TEXTS), model.transform(TEXTS))


@models
def test_new_parameters_never_describe_an_old_fit(kind):
    model = kind(3).fit(TEXTS)
    for refused in ({"topics": 4}, {"seed": -1}):
        with pytest.raises(rtm.InputError):
            model.set_params(**refused)
    assert model.set_params(seed=0).is_fitted
    assert not model.set_params(seed=1).is_fitted
    setattr(model, size_of(kind), 2)
    assert model.fit_transform(TEXTS).shape == (60, 2)


@pytest.mark.parametrize(
    "use",
    [
        lambda: rtm.LDA().transform(TEXTS),
        lambda: rtm.LDA().transform(np.ones((2, 2))),
        lambda: rtm.LDA().top_words(),
        lambda: rtm.LDA().topic_word_,
        lambda: rtm.LDA().passage_words_,
        lambda: rtm.LDA().topics_at([0]),
        lambda: rtm.RTM().score(TEXTS),
        lambda: rtm.RTM().top_phrases(),
        lambda: rtm.RTM().tree(0, 0),
        lambda: rtm.RTM().fit(TEXTS, start=rtm.LDA()),
        lambda: rtm.DirichletMixture().top_word_ids(),
        lambda: rtm.DirichletMixture().transform(TEXTS),
        lambda: rtm.evaluation.coherence(rtm.LDA()),
        lambda: rtm.evaluation.stability(rtm.RTM()),
        lambda: filters.MeanShift(rtm.LDA()),
        lambda: filters.segment_corpus(rtm.prepare(TEXTS), context=rtm.DirichletMixture()),
    ],
)
def test_an_unfitted_model_says_so(use):
    with pytest.raises(rtm.NotFittedError, match="not fitted yet: call fit"):
        use()


def test_a_misspelt_name_is_not_blamed_on_fitting():
    assert not hasattr(rtm.LDA(), "topic_word_")
    with pytest.raises(AttributeError, match="no attribute 'top_wrods'"):
        rtm.LDA().top_wrods()


def test_y_is_ignored():
    corpus = rtm.prepare(TEXTS)
    for model, data in [(rtm.LDA(3), corpus), (rtm.RTM(3), rtm.repair(corpus))]:
        expected = model.fit(data).doc_topic_
        for y in (None, LABELS):
            assert_array_equal(model.fit(data, y).doc_topic_, expected)


@models
def test_a_pipeline_classifies_by_the_shares(kind):
    pipeline = make_pipeline(kind(3), LogisticRegression())
    assert cross_val_score(pipeline, TEXTS, LABELS, cv=2).min() == 1
    assert kind.__name__ in repr(pipeline) and kind.__name__ in pipeline._repr_html_()


@models
def test_a_grid_search_prefers_the_planted_size(kind):
    search = GridSearchCV(kind(), {size_of(kind): [1, 2, 3]}, cv=2, error_score="raise")
    assert search.fit(np.array(TEXTS)).best_params_ == {size_of(kind): 3}
    assert search.transform(TEXTS[:4]).shape == (4, 3)


def test_a_pipeline_can_prepare_the_text_and_name_its_columns():
    stemmed = FunctionTransformer(
        rtm.prepare, kw_args={"preparation": rtm.Preparation(stemming=True)}
    )
    pipeline = make_pipeline(stemmed, rtm.LDA(3)).fit(TEXTS)
    assert_array_equal(pipeline.transform(["boats sailing"]), pipeline.transform(["boat sail"]))
    union = make_union(rtm.LDA(2), rtm.DirichletMixture(1)).fit(TEXTS)
    assert [name.split("__")[1] for name in union.get_feature_names_out()] == [
        "lda0",
        "lda1",
        "dirichletmixture0",
    ]


def test_lda_follows_a_count_vectorizer():
    pipeline = make_pipeline(CountVectorizer(), rtm.LDA(3)).fit(TEXTS)
    vectorizer, lda = pipeline
    found = vectorizer.get_feature_names_out()[np.argsort(-lda.topic_word_)[:, :8]]
    assert sorted(map(sorted, found)) == sorted(map(sorted, THEMES))
    counts = vectorizer.transform(TEXTS)
    assert_allclose(lda.transform(counts.toarray()), lda.doc_topic_, atol=0.01)
    with pytest.raises(rtm.InputError, match="5 columns, but the model knows 24 words"):
        lda.transform(counts[:, :5])
    with pytest.raises(rtm.InputError, match="tf-idf"):
        make_pipeline(TfidfVectorizer(), rtm.LDA(3)).fit(TEXTS)


@pytest.mark.parametrize("kind", [rtm.LDA, rtm.RTM])
def test_one_topic_scores_the_second_half_by_its_frequencies(kind):
    model = kind(1).fit(TEXTS)
    scored = [model.corpus_.word_index[word] for word in ("tide", "hay")]
    expected = np.log(model.topic_word_[0, scored]).mean()
    assert model.score(["boat rail tide hay"]) == pytest.approx(expected)
    with pytest.raises(rtm.InputError, match="too few"):
        model.score(["zebra"])


def test_the_mixture_scores_by_the_dirichlet_multinomial():
    weights, alphas = np.array([0.3, 0.7]), np.array([[2.0, 0.5], [0.2, 1.0]])
    model = rtm.DirichletMixture.from_parameters(weights, alphas)
    corpus = rtm.Corpus.from_tokens([list("aab"), []])
    # Of the three orders of these counts, the text is one.
    joint = weights * dirichlet_multinomial.pmf([2, 1], alphas, 3) / 3
    assert_allclose(model.transform(corpus), [joint / joint.sum(), weights])
    assert model.score(corpus) == pytest.approx(np.log(joint.sum()) / 3)
    with pytest.raises(rtm.InputError, match="no vocabulary"):
        model.transform(["aab"])


def test_a_saved_mixture_reads_new_text_and_holds_none_of_the_old(tmp_path):
    model = rtm.DirichletMixture(3).fit(TEXTS)
    rtm.save(model, tmp_path / "file")
    assert_array_equal(rtm.load(tmp_path / "file").transform(TEXTS), model.transform(TEXTS))
    assert TEXTS[0].encode() not in (tmp_path / "file").read_bytes()


def test_a_grid_search_finds_the_rate_of_change():
    joined = [" ".join(TEXTS[first : first + 6]) for first in range(0, 24, 6)]
    for context in (rtm.DirichletMixture(3).fit(TEXTS), rtm.LDA(3).fit(TEXTS)):
        model = filters.MeanShift(context)
        assert clone(model).get_params() == {"context": context, "rate": None, "memory": None}
        search = GridSearchCV(model, {"rate": [0, 1 / 24, 0.9]}, cv=2, error_score="raise")
        assert search.fit(joined).best_params_ == {"rate": 1 / 24}


def test_the_models_do_not_import_scikit_learn():
    script = "import sys, rtm, filters; rtm.RTM().get_params(); filters.MeanShift"
    subprocess.run(
        [sys.executable, "-c", f"{script}; assert 'sklearn' not in sys.modules"], check=True
    )


def test_a_notebook_shows_users_text_as_text():
    word = "<img/src=x>&amp;"
    corpus = rtm.Corpus.from_tokens([[word, "b"] * 3] * 12)
    grammar = rtm.repair(corpus)
    fitted = [rtm.LDA(1).fit(corpus), rtm.RTM(1).fit(grammar), rtm.DirichletMixture(1).fit(corpus)]
    for value in [corpus, grammar, *fitted]:
        page = lxml.html.fromstring(value._repr_html_())
        assert word in page.text_content() and not page.findall(".//img")
    assert "first 10 of 12 documents" in corpus._repr_html_()
    assert "1 topic of 12 documents" in fitted[0]._repr_html_()
    assert "LDA(n_topics=7), not fitted" in rtm.LDA(7)._repr_html_()
    assert repr(filters.MeanShift(fitted[0], 0.5)) == "MeanShift(context=LDA(n_topics=1), rate=0.5)"
