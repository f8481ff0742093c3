"""Charts of topic shares and word rates, over time or by group.

The `customdata` of a document's dot is `["document", document]`.
"""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from rtm._core.wording import first_of, listed, percent
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.estimates import (
    Estimates,
    most_varying,
    span_shares,
    topic_prevalence,
    topic_prevalence_within,
)
from rtm.explore.groups import By, Grouping, grouping
from rtm.explore.palette import NEUTRAL, topic_colour
from rtm.explore.plots import parts
from rtm.explore.plots.parts import Trace
from rtm.explore.plots.trend_chart import LONGEST_NAME, RATE, SHARE, Chart, Series
from rtm.explore.rates import corpus_of, distinct_queries, search_rate
from rtm.explore.styles import Names, Topics, TopicStyle, styles_of
from rtm.topics import TopicModel

_MOST_DOTS = 2500
_MOST_LINES = 8


def plot_prevalence(
    model: TopicModel,
    by: By = None,
    period: str | None = None,
    *,
    within: By = None,
    names: Names = None,
    topics: Topics = None,
    chosen: int | None = None,
) -> Figure:
    """`prevalence` of some topics: by default, the three that vary most.

    One topic over time also has a dot for each document. The `chosen` group is marked.
    With a second division `within`, one topic has a line for each of that division's groups.
    """
    styles = styles_of(model, names, topics, unused=False)
    divided = grouping(model.corpus_, by, period)
    if within is not None:
        if len(styles) > 1:
            raise InputError("A line for each group needs one topic, as in topics=0.")
        [(topic, style)] = styles.items()
        return _by_lines(model, divided, grouping(model.corpus_, within), topic, style, chosen)
    drawn = most_varying(model, divided, styles) if topics is None else list(styles)
    series = [Series(topic, styles[topic].label, styles[topic].colour) for topic in drawn]
    found = topic_prevalence(model, divided).of(drawn)
    dots, note = _dots(model, divided, drawn[0]) if len(drawn) == 1 else (None, "")
    numbers = listed([str(styles[topic].number) for topic in drawn])
    subject = f"Shares of topics {numbers}" if drawn[1:] else _share_of(styles[drawn[0]])
    cut = [styles[k] for k in drawn if drawn[1:] and len(styles[k].label) > LONGEST_NAME]
    return Chart(divided, found, series, SHARE, chosen).figure(subject, note, dots, cut)


def plot_word_rates(
    text: Corpus | TopicModel,
    queries: str | Sequence[str],
    by: By = None,
    period: str | None = None,
    *,
    chosen: int | None = None,
) -> Figure:
    """`word_rates`. The `chosen` group is marked."""
    corpus = corpus_of(text)
    divided, queries = grouping(corpus, by, period), distinct_queries(queries)
    rates = [search_rate(corpus, divided, query)[0] for query in queries]
    mean, low, high = np.concatenate([rate[:3] for rate in rates], axis=2)
    series = [Series(index, query, topic_colour(index)) for index, query in enumerate(queries)]
    found = Estimates(mean, low, high, rates[0].documents)
    subject = f"Uses of {listed([f'“{query}”' for query in queries])}"
    return Chart(divided, found, series, RATE, chosen).figure(subject)


def plot_shares(
    divided: Grouping,
    found: Estimates,
    series: Sequence[tuple[int, str, str]],
    subject: str,
    axis_title: str,
    chosen: int | None = None,
) -> Figure:
    """Shares of anything. `series` has an id, a name and a colour for each column of `found`.

    The title is the `subject` and the division.
    """
    named, scale = [Series(*one) for one in series], SHARE._replace(title=axis_title)
    return Chart(divided, found, named, scale, chosen).figure(subject)


def _share_of(style: TopicStyle) -> str:
    return f"Share of topic {style.number}, “{style.name}”"


def _by_lines(
    model: TopicModel,
    divided: Grouping,
    within: Grouping,
    topic: int,
    style: TopicStyle,
    chosen: int | None,
) -> Figure:
    every = topic_prevalence_within(model, divided, within)
    sizes = np.array([found.documents.sum() for found in every])
    if not sizes.any():
        raise InputError(f"There is nothing to draw: no modelled word has a {within.title}.")
    lines = np.sort(np.argsort(-sizes, kind="stable")[: min(_MOST_LINES, np.count_nonzero(sizes))])
    mean, low, high = np.concatenate([every[line].of([topic])[:3] for line in lines], axis=2)
    counts = np.column_stack([every[line].documents for line in lines])
    found = Estimates(np.nan_to_num(mean), low, high, counts.sum(axis=1))
    series = [Series(topic, within.labels[line], topic_colour(i)) for i, line in enumerate(lines)]
    note = first_of(len(lines), np.count_nonzero(sizes), "group", "largest")
    chart = Chart(divided, found, series, SHARE, chosen, counts)
    return chart.figure(f"{_share_of(style)} for each {within.title}", note)


def _dots(model: TopicModel, divided: Grouping, topic: int) -> tuple[Trace | None, str]:
    """The dated documents, where periods pool them, and a note on them."""
    corpus = model.corpus_
    if divided.kind != "time" or len(divided.labels) == len(corpus):
        return None, ""
    if len(corpus) > _MOST_DOTS:
        return None, f"Too many documents for a dot each: {len(corpus):,}."
    shares, words = span_shares(model, corpus.document_starts)
    places = [divided.places[group] for group in divided.span_group]
    dated = [index for index in np.flatnonzero(words).tolist() if places[index] is not None]
    documents, values = [corpus.documents[i] for i in dated], shares[dated, topic].tolist()
    texts = [parts.hover(d.id, percent(share)) for d, share in zip(documents, values, strict=True)]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [d.date if isinstance(divided.places[0], str) else d.year for d in documents],
        "y": values,
        "marker": {"size": 4, "color": parts.translucent(NEUTRAL, 0.7)},
        "showlegend": False,
        "meta": "background",
        **parts.pointed(texts, [["document", index] for index in dated]),
    }
    return trace, "Grey dots: single documents."
