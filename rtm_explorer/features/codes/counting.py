"""Codes by documents and by groups, and codes that occur together.

Each count is of what `gathering` would show, so a code includes those below it.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rtm._core.arrays import Floats, Ints, distinct
from rtm.explore.covers import Cover
from rtm.explore.estimates import Estimates, share_estimates
from rtm.explore.groups import Grouping
from rtm_explorer.pipeline.coding import CodedText


def by_group(text: CodedText, codes: Sequence[int], divided: Grouping) -> Ints:
    """Codes by groups: the passages that reach into each group."""
    counts, n_groups = np.zeros((len(codes), len(divided.labels)), np.int64), len(divided.labels)
    kept = np.flatnonzero((np.diff(divided.starts) > 0) & (divided.span_group >= 0))
    spans = Cover.of_tokens(text.corpus, divided.starts[kept], divided.starts[kept + 1])
    for row, code in zip(counts, codes, strict=True):
        cover = text.cover([code])
        passage, span = spans.pairs(cover.starts, cover.stops)
        once = distinct(passage * n_groups + divided.span_group[kept[span]])
        row[:] = np.bincount(once % n_groups, minlength=n_groups)
    return counts


def prevalence(text: CodedText, codes: Sequence[int], divided: Grouping) -> Estimates:
    """The mean share of a group's documents' words that has each code, as for a topic."""
    return share_estimates(divided, text.shares(codes, divided.starts), np.diff(divided.starts))


def together(text: CodedText, codes: Sequence[int], by_document: bool) -> Floats:
    """Codes by codes: the passages, or the documents, that have both.

    NaN where one code lies below the other or is the other, since that says nothing.
    """
    covers = [text.cover([code]) for code in codes]
    if by_document:
        has = np.zeros((len(codes), len(text.corpus)), np.float32)
        for row, cover in zip(has, covers, strict=True):
            row[cover.documents] = 1
        counts = (has @ has.T).astype(float)
    else:
        owners = np.repeat(np.arange(len(codes)), [len(cover) for cover in covers])
        starts = np.concatenate([cover.starts for cover in covers])
        stops = np.concatenate([cover.stops for cover in covers])
        rows = [np.bincount(owners, c.overlaps(starts, stops), len(codes)) for c in covers]
        counts = np.array(rows)
    is_below = np.array([np.isin(codes, text.codebook.family(code)) for code in codes])
    return np.where(is_below | is_below.T, np.nan, counts)


def count_table(
    text: CodedText, codes: Sequence[int], counts: Ints | Floats, title: str, labels: Sequence[str]
) -> pd.DataFrame:
    """A column for each code, and a row for each of `labels`."""
    paths = [text.codebook.paths[code] for code in codes]
    table = pd.DataFrame(counts.T, columns=paths).astype("Int64")
    table.insert(0, title, labels, allow_duplicates=True)
    return table


def prevalence_table(text: CodedText, codes: Sequence[int], divided: Grouping) -> pd.DataFrame:
    found, paths = prevalence(text, codes, divided), text.codebook.paths
    return pd.DataFrame(
        {
            "code": [paths[code] for code in codes for _ in divided.labels],
            "group": divided.labels * len(codes),
            "share": found.mean.T.ravel(),
            "low": found.low.T.ravel(),
            "high": found.high.T.ravel(),
            "documents": np.tile(found.documents, len(codes)),
            "by": divided.title,
        }
    )
