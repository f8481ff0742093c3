import pkgutil
from itertools import combinations

import numpy as np
import pytest
from plotly.graph_objects import Figure

import rtm
from rtm import Document, explore
from rtm.explore.plots.placing import label_sides
from sample_corpora import CATALOGUE

MARKUP = '<a href="//x">$a$ #000001</a>'


def caption(figure):
    return figure.layout.annotations[0].text


def pointed(figure):
    """The traces that answer the pointer."""
    return [trace for trace in figure.data if trace.hovertext is not None]


def every_figure(model, query, names=None):
    corpus = model.corpus_
    for by in explore.divisions(corpus):
        yield explore.plot_prevalence(model, by, names=names, chosen=0)
        yield explore.plot_prevalence(model, by, names=names, topics=0, chosen=0)
        yield explore.plot_word_rates(corpus, [query, "absent"], by)
        yield explore.plot_heat_map(model, by, names=names, chosen=(0, 0))
        yield explore.plot_group_map(model, by, names=names)
    for plot in explore.plot_topic_map, explore.plot_word_map, explore.plot_document_map:
        yield plot(model, names)
    yield explore.plot_sizes(model, names)
    yield explore.plot_words(model, 0, names)
    yield explore.plot_transitions(model, "right", names=names)


@pytest.mark.parametrize("n_topics", [1, 3])
def test_every_figure_is_valid_and_shows_markup_as_typed(n_topics):
    texts = ["wheat barn wheat barn", "mast sail mast sail", "the of", "mast barn", "wheat sail"]
    dates = ["2020-01-01", "2020-01-01", "2020-01-02", "2020-01-05", None]
    documents = [
        Document(f"{MARKUP}{i}", text, {MARKUP: [MARKUP, "2020"][i % 2]}, date)
        for i, (text, date) in enumerate(zip(texts, dates, strict=True))
    ]
    model = rtm.RTM(n_topics=n_topics).fit(rtm.repair(rtm.prepare(documents)))
    for figure in every_figure(model, "wheat", [MARKUP] * n_topics):
        drawn = str(Figure(figure.to_dict()).to_dict())  # This validates.
        assert pointed(figure)
        assert not any(raw in drawn for raw in ("<a", "$a", "#000001"))


def test_no_public_name_is_a_modules():
    modules = {module.name for module in pkgutil.iter_modules(explore.__path__)}
    assert not modules & set(explore.__all__)
    assert all(callable(getattr(explore, name)) for name in explore.__all__)


@pytest.mark.parametrize("by", ["date", "edition"])
def test_a_chart_draws_its_tables_numbers(model, by):
    table = explore.prevalence(model, by, topics=2)
    figure = explore.plot_prevalence(model, by, topics=2)
    assert pointed(figure)[-1].y == pytest.approx(table["share"].tolist())
    assert list(pointed(figure)[-1].customdata[1]) == ["group", 1, 2]
    if by == "date":
        assert figure.data[0].y[:-1] == pytest.approx([*table["high"], *table["low"][::-1]])
    else:
        assert figure.data[1].error_y.array == pytest.approx([*table["high"] - table["share"]])
    assert figure.layout.yaxis.range[1] > table["high"].max()
    assert "▲" not in caption(figure)


@pytest.mark.parametrize("by", ["date", "era"])
def test_an_interval_that_leaves_the_chart_is_marked_with_its_end(by):
    uses = {"1901": [20, 22, 21, 19] * 10, "1902": [1, 1, 60], "1903": [10, 12, 11] * 10}
    documents = [
        Document(f"{year}-{i}", "care " * n + "barn " * (1000 - n), {"era": f"e{year}"}, year)
        for year, counts in uses.items()
        for i, n in enumerate(counts)
    ]
    corpus = rtm.prepare(documents)
    highs = explore.word_rates(corpus, "care", by)["high"]
    figure = explore.plot_word_rates(corpus, "care", by)
    top = figure.layout.yaxis.range[1]
    [marks] = [t for t in figure.data if t.type == "scatter" and t.marker.symbol == "triangle-up"]
    assert (highs > top).tolist() == [False, True, False]
    assert (list(marks.y), list(marks.text)) == ([top], [f"{highs[1]:,.1f}"])
    assert "▲ The interval goes on above the chart." in caption(figure)


def test_a_chart_that_is_cut_short_says_how_much_is_missing(model):
    n = len(model.corpus_)
    heat_map = explore.plot_heat_map(model, "document")
    assert len(heat_map.data[0].z[0]) == 50
    assert f"Showing the highest 50 of {n} documents." in caption(heat_map)
    assert f"highest 50 of {n} documents" in caption(explore.plot_prevalence(model, "document"))
    assert f"largest 60 of {n} groups" in caption(explore.plot_group_map(model, "document"))

    documents = [Document(str(i), "wheat", date=d) for i, d in enumerate(["1901", "1902", None])]
    undated = explore.plot_word_rates(rtm.prepare(documents), "wheat")
    assert caption(undated).split("<br>")[-1] == "Undated, so not drawn: 1 document."


def test_the_chosen_cell_is_drawn_and_marked_even_if_it_is_not_among_the_highest(model):
    lowest = int(explore.document_shares(model)[list(range(6))].max(axis=1).argmin())
    figure = explore.plot_heat_map(model, "document", chosen=(3, lowest))
    [mark] = figure.layout.shapes
    cell = figure.data[0].customdata[round(mark.y0 + 0.5)][round(mark.x0 + 0.5)]
    assert list(cell) == ["group", lowest, 3]


def test_only_the_chosen_topics_are_on_a_map_or_a_heat_map(model):
    out = int(explore.group_map(model)["topic"].iloc[0])  # Only main topics are on that map.
    others = [topic for topic in range(6) if topic != out]
    options = {"names": {out: "Left out"}, "topics": others}
    plots = explore.plot_topic_map, explore.plot_word_map, explore.plot_document_map
    for plot in (*plots, explore.plot_group_map, explore.plot_heat_map):
        assert "Left out" in plot(model, names=options["names"]).to_json()
        assert "Left out" not in plot(model, **options).to_json()
    assert model.top_words(1)[out][0] not in explore.salient_words(model, others)["word"].tolist()


def test_no_word_of_the_map_covers_another(model):
    [words] = explore.plot_word_map(model).data
    boxes = list(
        zip(np.add(words.base, np.divide(words.x, 2)), words.y, words.x, words.width, strict=True)
    )
    assert len(boxes) == len(explore.word_map(model))
    for (x, y, width, height), (u, v, other_width, other_height) in combinations(boxes, 2):
        assert 2 * abs(x - u) >= width + other_width or 2 * abs(y - v) >= height + other_height


def test_every_figure_names_its_subject_and_its_axes():
    corpus = rtm.prepare(CATALOGUE["interviews"].load())
    model = rtm.RTM(n_topics=3, n_starts=1).fit(rtm.repair(corpus))
    for figure in every_figure(model, "pay"):
        assert figure.layout.title.text
        assert figure.layout.xaxis.visible is False or figure.layout.xaxis.title.text
    assert (
        "“Wages”" in explore.plot_prevalence(model, names={1: "Wages"}, topics=1).layout.title.text
    )
    assert "“pay”" in explore.plot_word_rates(corpus, "pay").layout.title.text


def test_series_differ_by_more_than_colour(model):
    lines = pointed(explore.plot_prevalence(model, "date", topics=range(5)))
    assert len({line.line.dash for line in lines}) == 5
    for traces in lines, pointed(explore.plot_document_map(model)):
        assert len({trace.marker.symbol for trace in traces}) == len(traces)
    assert [entry["number"] for entry in explore.plot_word_map(model).layout.meta["key"]] == [
        *range(6)
    ]


def test_the_largest_circle_is_named_however_crowded():
    centres = np.array([[100, 100], [100, 70], [100, 130], [50, 100], [150, 100]], float)
    assert label_sides(centres, np.full(5, 20), ["wheat, barn"] * 5, (200, 200))[0]


def test_a_topic_has_a_line_for_each_group_through_the_periods_that_it_has():
    editions = {"1901": "ab", "1902": "a", "1903": "abb"}
    documents = [
        Document(f"{year}{i}", "wheat barn " * (i + 2) + "mast sail " * 3, {"edition": name}, year)
        for year, names in editions.items()
        for i, name in enumerate(names)
    ]
    model = rtm.LDA(n_topics=2, n_starts=1).fit(rtm.prepare(documents))
    table = explore.prevalence(model, "date", within="edition", topics=1).dropna(subset="share")
    lines = pointed(explore.plot_prevalence(model, "date", within="edition", topics=1))
    assert [(line.name, len(line.x)) for line in lines] == [("a", 3), ("b", 2)]
    assert [y for line in lines for y in line.y] == pytest.approx(table["share"].tolist())
    with pytest.raises(rtm.InputError, match="needs one topic"):
        explore.plot_prevalence(model, "date", within="edition")


def test_years_with_no_use_have_no_band():
    documents = [
        rtm.Document(f"{year}-{n}", "tax law " + "care " * n * (year > 2002), date=str(year))
        for year in range(2000, 2006)
        for n in range(4)
    ]
    figure = explore.plot_word_rates(rtm.prepare(documents), "care", "date", "year")
    [band] = (trace for trace in figure.data if trace.fill == "toself")
    assert {int(x) for x in band.x if x is not None} == {2003, 2004, 2005}
    assert "No band where there is no use" in figure.layout.annotations[0].text
