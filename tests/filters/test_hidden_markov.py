import numpy as np
import pytest
from sklearn.base import clone

import filters
import rtm
from filters.hidden_markov import units
from rtm.document import Document
from rtm.errors import NotFittedError
from sample_corpora import CATALOGUE

SUBJECTS = ("farm", "ship", "court", "music")


def word(subject, number):
    return subject + "".join("bdgkpt"[int(digit)] + "o" for digit in np.base_repr(number, 6))


def collection(n_documents, seed, subjects=SUBJECTS):
    """Documents with the offsets of their boundaries. Subjects come in order, less one in some."""
    rng, documents, truth = np.random.default_rng(seed), [], []
    for index in range(n_documents):
        text, offsets = "", []
        for subject in np.delete(subjects, index % 8) if index % 8 < len(subjects) else subjects:
            offsets.append(len(text))
            for _ in range(rng.integers(3, 8)):
                kinds = np.where(rng.random(8) < 0.5, subject, "any")
                text += " ".join(word(k, rng.integers(40)) for k in kinds).capitalize() + ". "
        documents.append(Document(f"d{index}", text))
        truth.append(offsets[1:])
    return documents, truth


def prepare(documents, **settings):
    return rtm.prepare(documents, rtm.Preparation(language="en", **settings))


def offsets(found):
    return [each.corpus.token_start[each.edges[1:-1]].tolist() for each in found]


def share_right(found, truth):
    return np.mean([ours == true for ours, true in zip(offsets(found), truth, strict=True)])


@pytest.fixture(scope="module")
def planted():
    documents, truth = collection(24, 0)
    corpus = prepare(documents)
    return corpus, truth, filters.HiddenMarkov().fit(corpus)


def test_it_finds_the_subjects_their_order_and_their_boundaries(planted):
    corpus, truth, hm = planted
    assert [top[0][:4] for top in hm.top_words()] == [subject[:4] for subject in SUBJECTS]
    assert hm.transitions_.sum(axis=1) == pytest.approx(1)
    assert hm.transitions_[:3].argmax(axis=1).tolist() == [1, 2, 3]
    assert share_right(filters.segment_corpus(corpus, context=hm), truth) >= 0.9
    assert hm.predict(corpus)[1].tolist() == [0, 2, 3]
    assert hm.transform(corpus)[1, 1] == 0
    assert list(hm.plot().data[-1].text) == ["0", "1", "2", "3"]


@pytest.mark.parametrize(
    "settings", [{"n_states": 1}, {"n_states": 2}, {"n_states": 11, "context": "lda"}]
)
def test_any_number_of_states_keeps_the_boundaries_of_new_texts(planted, settings):
    hm = filters.HiddenMarkov(**settings).fit(planted[0])
    assert hm.transitions_.shape == (settings["n_states"],) * 2
    assert set(hm.segments_.subjects) == set(range(settings["n_states"]))
    documents, truth = collection(10, 1)
    new = prepare(documents)
    found = filters.segment_corpus(new, context=hm)
    assert share_right(found, truth) >= 0.9
    assert filters.segment_document(new, 3, context=hm).edges.tolist() == found[3].edges.tolist()


@pytest.mark.parametrize("context", ["dm", "lda"])
def test_it_predicts_new_text_better_than_the_mean_shift_model(planted, context, tmp_path):
    corpus, new = planted[0], collection(8, 2)[0]
    hm = filters.HiddenMarkov(context=context).fit(corpus)
    assert hm.score(new) > filters.MeanShift(rtm.DirichletMixture().fit(corpus)).score(new)
    rtm.save(hm, tmp_path / "hm.rtm")
    loaded = rtm.load(tmp_path / "hm.rtm")
    assert loaded.perplexity(new) == hm.perplexity(new)
    assert np.array_equal(loaded.transform(new), hm.transform(new))


def test_the_order_of_files_changes_nothing(planted):
    corpus, _, hm = planted
    other = filters.HiddenMarkov().fit(prepare(corpus.documents[::-1]))
    assert offsets(other.segments_.segmentations)[::-1] == offsets(hm.segments_.segmentations)
    assert np.array_equal(other.transitions_, hm.transitions_)
    assert other.top_words() == hm.top_words()


def test_given_boundaries_are_kept_whatever_the_size_asked_for(planted):
    corpus = planted[0]
    inside = int(corpus.token_start[corpus.tokens_of(2).start + 3])
    hm = filters.HiddenMarkov().fit(corpus, boundaries={2: [inside], 5: []})
    found = offsets(filters.segment_corpus(corpus, filters.SegmentSettings(n_segments=6), hm))
    assert (found[2], found[5], len(found[0])) == ([inside], [], 5)
    for bad in ({99: [1]}, {0: [10**6]}, {0: [1.5]}, {"d0": [1]}):
        with pytest.raises(rtm.InputError, match="oundaries"):
            filters.HiddenMarkov().fit(corpus, boundaries=bad)


def test_where_nothing_recurs_each_text_keeps_its_own_boundaries(planted):
    names = [[word("x", 50 + 4 * d + s) for s in range(4)] for d in range(10)]
    corpus = prepare([collection(1, d, own)[0][0].text for d, own in enumerate(names)])
    alone = offsets(filters.segment_corpus(corpus))
    hm = filters.HiddenMarkov().fit(corpus)
    assert not hm.recurs_
    assert offsets(filters.segment_corpus(corpus, context=hm)) == alone
    assert offsets(filters.segment_corpus(corpus, context=planted[2])) == alone
    assert set(planted[2].segments(corpus).subjects) == {-1}


def test_long_documents_are_read_in_runs(planted, monkeypatch):
    monkeypatch.setattr(units, "LONGEST_RUN", 12)
    corpus, truth, hm = planted
    assert share_right(hm.segments(corpus, {}).segmentations, truth) >= 0.8


@pytest.mark.parametrize("left_out", [(), ("Interviewer",)])
def test_interviews_get_the_same_subjects_and_questions_stay_with_answers(left_out):
    corpus = prepare(CATALOGUE["interviews"].load(), excluded_speakers=left_out)
    hm = filters.HiddenMarkov().fit(corpus)
    assert [len(set(each)) for each in hm.predict(corpus)] == [4] * 6
    assert (hm.n_states_, len(hm.segments_.subjects)) == (5, 24)
    for document, cuts in zip(corpus.documents, offsets(hm.segments_.segmentations), strict=True):
        assert set(cuts) <= {turn.start for turn in document.turns if turn.speaker == "Interviewer"}


@pytest.mark.parametrize(
    "texts",
    [["oak elm elm"], ["", "wheat barn. Barn wheat!", "…", "ship"], [["a", "b"] * 40, ["b"]]],
)
@pytest.mark.parametrize("settings", [{}, {"n_states": 5, "context": "lda"}])
def test_tiny_collections(texts, settings):
    hm = filters.HiddenMarkov(**settings).fit(texts)
    assert hm.is_consistent()
    assert hm.transform(texts[::-1]).sum(axis=1) == pytest.approx(1)
    assert np.isfinite(hm.score(texts))


def test_scikit_learn_conventions(planted):
    copy = clone(planted[2]).set_params(n_states=3)
    assert repr(copy) == "HiddenMarkov(n_states=3)"
    with pytest.raises(NotFittedError):
        copy.transitions_  # noqa: B018
    with pytest.raises(NotFittedError):
        filters.segment_corpus(planted[0], context=copy)
    with pytest.raises(rtm.InputError, match="context"):
        filters.HiddenMarkov(context="urn")
