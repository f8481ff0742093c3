import numpy as np
import pytest

from rtm._core.wording import first_of, percent, plural


@pytest.mark.parametrize(
    ("share", "worded"),
    [
        (0, "0%"),
        (1e-9, "<0.001%"),
        (0.00012, "0.012%"),
        (0.01, "1.0%"),
        (np.float32(0.024), "2.4%"),
        (0.0996, "10%"),
        (0.125, "13%"),
        (0.997, ">99%"),
        (1, "100%"),
        (-0.05, "−5.0%"),
        (np.nan, "unknown"),
    ],
)
def test_a_share_has_two_digits_and_is_never_rounded_to_nothing_or_to_certainty(share, worded):
    assert percent(share) == worded


def test_a_setting_keeps_its_digits():
    assert [percent(share, exact=True) for share in (0.125, 0.07, 1)] == ["12.5%", "7%", "100%"]


def test_counts():
    assert [plural(n, "topic") for n in (0, 1, 1200)] == ["0 topics", "1 topic", "1,200 topics"]
    assert [plural(n, "match", "matches") for n in (1, 2)] == ["1 match", "2 matches"]
    assert first_of(50, 1233, "row") == "Showing the first 50 of 1,233 rows."
    assert first_of(50, 50, "row") == ""
