"""A grammar's rules."""

import numpy as np
import pandas as pd

import rtm


def rules(grammar: rtm.Grammar) -> pd.DataFrame:
    """One row for each rule, numbered from 1 in the order that Re-Pair made them."""
    labels, n_words = np.array(grammar.labels, object), grammar.n_words
    left, right = grammar.rules.T
    standing = np.bincount(grammar.symbols, minlength=grammar.n_symbols)
    return pd.DataFrame(
        {
            "rule": np.arange(1, len(left) + 1),
            "phrase": labels[n_words:],
            "left": labels[left],
            "right": labels[right],
            "left rule": pd.Series(left - n_words + 1, dtype="Int32").where(left >= n_words),
            "right rule": pd.Series(right - n_words + 1, dtype="Int32").where(right >= n_words),
            "length": grammar.lengths[n_words:],
            "count": grammar.counts,
            "count outside longer phrases": standing[n_words:],
            "symbols left": len(grammar.joins) - np.cumsum(grammar.counts),
        }
    )
