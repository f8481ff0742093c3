"""The tables of `rtm.explore` as the app saves them: with the user's names, and topics from 1."""

from collections.abc import Sequence

import pandas as pd

from rtm import explore
from rtm.corpus import Corpus
from rtm.explore.estimates import PER_WORDS
from rtm.explore.groups import Grouping
from rtm_explorer.pipeline.named_model import NamedModel

_INTERVAL = {"low": "low (95%)", "high": "high (95%)"}


def shares(named: NamedModel) -> pd.DataFrame:
    return explore.document_shares(named.model, named.styles)


def prevalence(
    named: NamedModel,
    grouping: Grouping,
    topics: Sequence[int] | None = None,
    within: Grouping | None = None,
) -> pd.DataFrame:
    table = explore.prevalence(
        named.model, grouping, within=within, names=named.styles, topics=topics
    )
    columns = ["topic", "name", "by", "group", "documents", "share", *_INTERVAL]
    return table[columns + ["within"] * bool(within)].rename(columns=_INTERVAL)


def word_rates(corpus: Corpus, queries: Sequence[str], grouping: Grouping) -> pd.DataFrame:
    table = explore.word_rates(corpus, queries, grouping)
    columns = ["search", "by", "group", "documents", "uses", "rate", *_INTERVAL]
    return table[columns].rename(columns=_INTERVAL | {"rate": f"per {PER_WORDS:,} words"})
