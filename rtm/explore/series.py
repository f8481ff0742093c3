"""What a chart of estimates shows: which groups, up to what height, and what it leaves out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rtm._core.arrays import Floats, Ints
from rtm._core.wording import first_of, plural
from rtm.explore.estimates import Estimates
from rtm.explore.groups import DOCUMENT, Grouping
from rtm.explore.intervals import FEWEST_DOCUMENTS, TOO_RARE

MOST_CATEGORIES = 50
_HEADROOM = 3
"""An axis grows to this many times the highest mean, to hold an interval whole."""


def charted(grouping: Grouping, found: Estimates, chosen: int | None = None) -> Ints:
    """The groups to draw. Of too many categories, the highest and the `chosen`, highest first."""
    groups = np.flatnonzero(found.documents)
    if grouping.kind != "category":
        return groups[[grouping.places[group] is not None for group in groups]]
    if len(groups) <= MOST_CATEGORIES:
        return groups
    ranked = groups[np.argsort(-found.mean[groups].max(axis=1), kind="stable")]
    return ranked[(np.arange(len(ranked)) < MOST_CATEGORIES) | (ranked == chosen)]


def not_charted(grouping: Grouping, found: Estimates, groups: Ints) -> str:
    """What a chart of these `groups` lacks, or nothing."""
    if grouping.kind == "category":
        noun = "document" if grouping.axis == DOCUMENT else "group"
        total = np.count_nonzero(found.documents)
        return first_of(MOST_CATEGORIES, total, noun, "highest") if len(groups) < total else ""
    if grouping.places and grouping.places[-1] is None and found.documents[-1]:
        return f"{grouping.labels[-1]}, so not drawn: {plural(found.documents[-1], 'document')}."
    return ""


def no_intervals(found: Estimates, groups: Ints) -> str:
    """Why some of these `groups` have no interval, or nothing."""
    documents = found.documents[groups]
    is_small = (documents > 0) & (documents < FEWEST_DOCUMENTS)
    reasons = [
        f"where there are under {FEWEST_DOCUMENTS} documents" * bool(is_small.any()),
        f"for what is {TOO_RARE}"
        * bool(np.isnan(found.high[groups][documents >= FEWEST_DOCUMENTS]).any()),
    ]
    return f"No interval {', or '.join(filter(None, reasons))}." if any(reasons) else ""


def ceiling(means: Floats, highs: Floats, least: float = 0.0) -> float:
    """The top of an axis. An interval that would flatten all else goes past it, to be marked."""
    top = float(np.max(means, initial=0))
    whole = highs[highs <= max(_HEADROOM * top, least)] if top else highs[np.isfinite(highs)]
    return 1.06 * max(top, least, float(whole.max(initial=0))) or 1.0


def known_runs(values: Floats) -> list[Ints]:
    """The indices of each stretch that has no NaN."""
    known = np.flatnonzero(np.isfinite(values))
    return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else []


def on_axis(places: Sequence[Any]) -> Floats:
    """Numbers as they are, and ISO dates as days since 1970."""
    is_dated = len(places) > 0 and isinstance(places[0], str)
    return np.array(places, "datetime64[D]" if is_dated else float).astype(float)
