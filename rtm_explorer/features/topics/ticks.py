"""Round values to mark along an axis, each with its label."""

import math

import numpy as np

Ticks = list[tuple[float, str]]

_MOST_DATES = 8
# Each unit with the steps that divide the next one evenly, or that count weeks.
_CALENDAR_STEPS = (("D", (1, 2, 7, 14)), ("M", (1, 2, 3, 6)))


def round_values(low: float, high: float, most: int, finest: float = 0.0) -> list[float]:
    """The multiples of 1, 2 or 5 times a power of ten from `low` to `high`, in `most` steps."""
    least_step = max((high - low) / most, finest)
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def year_ticks(low: float, high: float) -> Ticks:
    return [(year, f"{year:.0f}") for year in round_values(low, high, _MOST_DATES, finest=1)]


def day_ticks(low: float, high: float) -> Ticks:
    """For an axis of days since 1970: days, months or years, whichever are few enough."""
    days = np.array([math.ceil(low), math.floor(high)], "datetime64[D]")
    for unit, steps in _CALENDAR_STEPS:
        first, last = days.astype(f"datetime64[{unit}]").astype(np.int64).tolist()
        if step := next((step for step in steps if (last - first) / step <= _MOST_DATES), None):
            starts = np.arange(first + -first % step, last + 1, step).astype(f"datetime64[{unit}]")
            break
    else:
        years = days.astype("datetime64[Y]").astype(np.int64) + 1970
        round_years = np.array(round_values(years[0], years[1], _MOST_DATES, finest=1), np.int64)
        starts = (round_years - 1970).astype("datetime64[Y]")
    places = starts.astype("datetime64[D]").astype(np.int64).tolist()
    return [(day, str(start)) for day, start in zip(places, starts, strict=True) if day >= low]
