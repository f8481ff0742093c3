import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

import rtm
from rtm import explore


def test_kappa_and_alpha_are_those_of_scikit_learn_and_nltk():
    rng = np.random.default_rng(0)
    first = rng.random((3, 60)) < [[0.1], [0.4], [0.8]]
    second = first ^ (rng.random((3, 60)) < [[0.05], [0.2], [0.6]])
    coded = (dict(enumerate(map(np.flatnonzero, coder))) for coder in (first, second))
    table = explore.agreement(*coded, 60)
    pairs = [*zip(first, second, strict=True), (first.ravel(), second.ravel())]
    for row, pair in zip(table.itertuples(), pairs, strict=True):
        answers = [(who, *answer) for who, own in enumerate(pair) for answer in enumerate(own)]
        assert row.kappa == pytest.approx(cohen_kappa_score(*pair))
        assert row.alpha == pytest.approx(AnnotationTask(answers).alpha())
        assert row.agreement == pytest.approx(np.mean(pair[0] == pair[1]))


def test_an_unused_code_has_no_kappa_and_does_not_raise_the_pooled_one():
    table = explore.agreement({"Pay": [0, 1, 1], "Unused": []}, {"Pay": [1]}, 5).set_index("code")
    assert table.loc["Unused", ["kappa", "alpha"]].isna().all()
    assert table.loc["Pay"].tolist()[:4] == [1, 1, 0, 3]
    assert table.loc["All codes"].equals(table.loc["Pay"])
    with pytest.raises(rtm.InputError, match="from 0 to 4"):
        explore.agreement({"Pay": [5]}, {}, 5)
