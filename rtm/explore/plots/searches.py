"""The words that stand near a search, as bars."""

from plotly.graph_objects import Figure

from rtm._core.wording import first_of, plural, shortened
from rtm.errors import InputError
from rtm.explore.neighbours import NEARBY
from rtm.explore.palette import topic_colour
from rtm.explore.plots import parts
from rtm.explore.plots.bars import bar_chart
from rtm.explore.search_tables import Text, collocations


def plot_collocations(text: Text, query: str, n: int = 20, window: int = NEARBY) -> Figure:
    """`collocations`, the strongest first. A bar is a word's uses near the search."""
    table = collocations(text, query, n, window)
    if table.empty:
        said = table.attrs["notes"] or ["No word stands near it more often than chance."]
        raise InputError(f"There is nothing to draw. {' '.join(said)}")
    texts = [
        parts.hover(word, plural(uses, "use"), f"{ratio:.1f} times as often as expected")
        for word, uses, ratio in table.itertuples(index=False)
    ]
    bars = {"x": table["uses"].tolist(), "marker": {"color": topic_colour(0)}}
    total = len(collocations(text, query, None, window))
    note = f"Uses within {plural(window, 'word')} of “{shortened(query, 40)}”. "
    note += first_of(len(table), total, "word", "strongest")
    words, title = table["word"].tolist(), f"Words near “{query}”"
    return bar_chart([bars | parts.pointed(texts)], words, title, "Uses", ",~f", note.strip())
