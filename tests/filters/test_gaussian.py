import math
from itertools import combinations, pairwise

import numpy as np
import pytest

import filters
import rtm
from filters.segmentation import Reason
from rtm.meaning import DownloadError
from tests.naive import segmentation as naive

# No content word comes twice, so only their meaning holds each half together.
ILLNESS = [
    "The doctor examined her patient.",
    "Nurses gave him antibiotics.",
    "His fever and cough grew worse.",
    "A surgeon operated at the hospital.",
    "Medicine cured the infection.",
    "The clinic prescribed painkillers.",
]
FOOTBALL = [
    "The striker scored a goal.",
    "Fans cheered in the stadium.",
    "The referee awarded a penalty.",
    "Their goalkeeper saved the kick.",
    "The football match ended in a draw.",
    "Our team won the league.",
]


@pytest.mark.parametrize("trust", [1, 0.3])
def test_exact_inference_equals_enumeration(trust):
    rng, n, rate = np.random.default_rng(0), 7, 0.2
    vectors = rng.normal(size=(n, 3)) + (np.arange(n) > 3)[:, None]
    alone = sum(naive.gaussian(row[None], 0.6) for row in vectors)
    total, changes = 0.0, np.zeros(n)
    for cuts in (cuts for count in range(n) for cuts in combinations(range(1, n), count)):
        density = sum(naive.gaussian(vectors[a:b], 0.6) for a, b in pairwise([0, *cuts, n]))
        mass = math.exp(trust * (density - alone)) * rate ** len(cuts)
        mass *= (1 - rate) ** (n - 1 - len(cuts))
        total += mass
        changes[list(cuts)] += mass
    result = filters.MeanShift(filters.Gaussian(vectors, 0.6, trust), rate).exact(np.arange(n))
    assert result.smoothed == pytest.approx(changes / total)
    assert result.log_likelihood == pytest.approx(math.log(total))


def test_particles_follow_the_exact_answer_through_sharp_changes():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(4, 300)).repeat(30, axis=0) + rng.normal(size=(120, 300))
    model, rows = filters.MeanShift(filters.Gaussian.of(vectors)), np.arange(120)
    exact = model.exact(rows)
    assert exact.boundaries.tolist() == [30, 60, 90]
    assert model.filter(rows, 1000).change == pytest.approx(exact.change, abs=0.05)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: filters.Gaussian(np.zeros(3)), "a row for each"),
        (lambda: filters.Gaussian.of([[np.nan]]), "finite"),
        (lambda: filters.Gaussian(np.eye(2), spread=0), "above 0"),
        (lambda: filters.MeanShift(filters.Gaussian(np.eye(2)), memory=True), "memory"),
        (lambda: filters.MeanShift(filters.Gaussian(np.eye(2))).stream().next_words(), "vectors"),
    ],
)
def test_bad_input_is_named(make, cause):
    with pytest.raises(rtm.InputError, match=cause):
        make()


def test_meaning_finds_a_change_that_no_repeated_word_shows(tmp_path):
    assert not len(filters.segment(ILLNESS + FOOTBALL).boundaries)
    result = filters.segment(ILLNESS + FOOTBALL, meaning=True)
    assert result.boundaries.tolist() == [6]
    assert Reason.MEANING in result.reasons_at(result.edges[1])

    corpus = rtm.prepare(["", " ".join(ILLNESS + FOOTBALL), "Hello.", " ".join(FOOTBALL + ILLNESS)])
    settings = filters.SegmentSettings(meaning=True)
    rtm.save(filters.segment_corpus(corpus, settings), tmp_path / "segments")
    loaded = rtm.load(tmp_path / "segments")
    assert [each.boundaries.tolist() for each in loaded] == [[], [6], [], [6]]
    assert loaded.encoder == result.encoder
    alone = filters.segment_document(corpus, 3, settings)
    assert loaded[3].probability == pytest.approx(alone.probability, abs=1e-4)


def test_without_a_download_words_alone_are_used(monkeypatch):
    def refuse(*arguments, **keywords):
        raise DownloadError("There is no connection.")

    monkeypatch.setattr("rtm.meaning.encode_spans", refuse)
    with pytest.warns(UserWarning, match="Words alone"):
        assert filters.segment(ILLNESS + FOOTBALL, meaning=True).encoder is None
