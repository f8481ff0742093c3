from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rtm.corpus import Corpus
from rtm.explore.covers import Cover

stretches = st.lists(
    st.tuples(st.integers(0, 2), st.integers(0, 20), st.integers(1, 6)).map(
        lambda each: (each[0], each[1], each[1] + each[2])
    ),
    max_size=8,
)


def cover(listed):
    return Cover.of(*np.array(listed, np.int64).reshape(-1, 3).T)


def characters(listed):
    return {(document, at) for document, start, stop in listed for at in range(start, stop)}


@given(stretches, stretches)
def test_covers_combine_as_sets_of_characters_do(some, others):
    one, other = cover(some), cover(others)
    assert characters(one.stretches()) == characters(some)
    assert sum(stop - start for _, start, stop in one.stretches()) == len(characters(some))
    assert characters((one & other).stretches()) == characters(some) & characters(others)
    touching = [bool(characters([each]) & characters(others)) for each in one.stretches()]
    assert one.touches(other).tolist() == touching


@given(stretches, st.lists(st.integers(0, 21), min_size=1).map(sorted))
def test_covered_tokens_are_counted_once_though_two_stretches_share_one(some, edges):
    corpus, own = Corpus.from_tokens([["abc"] * 7] * 3), cover(some)
    expected = [own.is_covered(corpus)[first:stop].sum() for first, stop in pairwise(edges)]
    assert own.tokens_between(corpus, np.array(edges)).tolist() == expected
