import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtm_explorer.features.topics.ticks import day_ticks, round_values, year_ticks


def day(date):
    return int(np.datetime64(date, "D").astype(np.int64))


def test_values_are_round():
    assert round_values(0, 0.43, 5) == pytest.approx([0, 0.1, 0.2, 0.3, 0.4])
    assert [label for _, label in year_ticks(1786, 2030)] == [
        "1800",
        "1850",
        "1900",
        "1950",
        "2000",
    ]
    assert [label for _, label in year_ticks(1989.9, 1991.1)] == ["1990", "1991"]


@given(st.integers(day("1000-01-01"), day("2100-01-01")), st.floats(0.1, 5.5))
def test_a_few_dates_are_marked_at_their_own_days(low, digits):
    high = low + 1 + 10**digits
    ticks = day_ticks(low - 0.5, high)
    assert 2 <= len(ticks) <= 9
    assert all(low - 0.5 <= place == day(label) <= high for place, label in ticks)
