"""Topics' sizes, and one topic's words, as bars."""

from plotly.graph_objects import Figure

from rtm._core.wording import percent
from rtm.explore.estimates import sizes
from rtm.explore.labels import literal
from rtm.explore.palette import NEUTRAL
from rtm.explore.plots import parts
from rtm.explore.plots.parts import Trace
from rtm.explore.plots.placing import fitted
from rtm.explore.styles import Names, Topics, styles_of
from rtm.explore.summary import LISTED_WORDS, word_table
from rtm.topics import TopicModel
from rtm.topics.ranking import RELEVANCE


def plot_sizes(model: TopicModel, names: Names = None, *, topics: Topics = None) -> Figure:
    """Each topic's share of the modelled words, the largest first."""
    styles = styles_of(model, names, topics, unused=False)
    shares = sizes(model)
    order = sorted(styles, key=lambda topic: -shares[topic])
    bars = {
        "x": shares[order].tolist(),
        "marker": {"color": [styles[topic].colour for topic in order]},
        **parts.pointed([parts.hover(styles[k].label, percent(shares[k])) for k in order]),
    }
    labels = [styles[topic].label for topic in order]
    return bar_chart([bars], labels, "Topic sizes", "Share of the modelled words", ".3~%")


def plot_words(
    model: TopicModel,
    topic: int,
    names: Names = None,
    *,
    relevance: float = RELEVANCE,
    n: int = LISTED_WORDS,
) -> Figure:
    """`word_table` for one topic."""
    [style] = styles_of(model, names, [topic]).values()
    table = word_table(model, topics=topic, relevance=relevance, n=n)
    words, own, total = (table[name].tolist() for name in ("word", "uses in topic", "uses in all"))
    texts = [
        parts.hover(word, f"About {part:,.0f} of {whole:,} uses")
        for word, part, whole in zip(words, own, total, strict=True)
    ]
    bars = [
        {"x": x, "marker": {"color": colour}, **parts.pointed(texts)}
        for x, colour in [(total, parts.translucent(NEUTRAL, 0.35)), (own, style.colour)]
    ]
    note = f"Colour: uses in {style.label}. Pale grey: in all."
    return bar_chart(bars, words, f"Words of topic {style.label}", "Uses", ",~f", note)


def bar_chart(
    bars: list[Trace], labels: list[str], title: str, unit: str, tick_format: str, note: str = ""
) -> Figure:
    rows = list(range(len(labels)))
    names = parts.labelled(rows, (literal(fitted(label, 12, 180), 60) for label in labels))
    return parts.figure(
        [{"type": "bar", "orientation": "h", "y": rows, **one} for one in bars],
        [note],
        title,
        height=48 + 20 * len(rows),
        margin={"l": 200, "r": 16, "b": 24 + parts.AXIS_TITLE_ROOM},
        xaxis={"tickformat": tick_format, **parts.titled(unit)},
        yaxis=names | {"range": [len(rows) - 0.5, -0.5]},
        barmode="overlay",
    )
