import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import rtm
from rtm import Document, Turn, explore
from rtm.explore import estimates, groups, periods
from sample_corpora import CATALOGUE


def dated(*dates):
    return rtm.prepare([Document(str(i), "wheat barn", date=d) for i, d in enumerate(dates)])


def labels_of_documents(corpus, axis, period=None):
    grouping = groups.grouping(corpus, axis, period)
    return [grouping.labels[group] for group in grouping.span_group]


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("Century", ["1600–1699", "1800–1899", "Undated", "2000–2099"]),
        ("Decade", ["1640–1649", "1840–1849", "Undated", "2020–2029"]),
        ("Year", ["1641", "1848", "Undated", "2024"]),
        ("Quarter", ["1641 Q4", "No date this exact", "No date this exact", "2024 Q1"]),
        ("Month", ["1641-11", "No date this exact", "No date this exact", "2024-03"]),
        ("Week", ["Week of 1641-11-18", *["No date this exact"] * 2, "Week of 2024-03-25"]),
    ],
)
def test_dates_of_any_age_and_precision_fall_in_their_period(period, expected):
    corpus = dated("1641-11-22", "1848", None, "2024-03-31")
    assert labels_of_documents(corpus, groups.DATE, period) == expected


def test_the_period_suits_the_dates():
    days = np.arange("2020-01-01", "2020-02-01", dtype="datetime64[D]").astype(str).tolist()
    assert periods.periods_for(dated(*days * 5))[1] == "day"
    assert periods.periods_for(dated(*days))[1] == "week"
    assert periods.periods_for(dated(*map(str, range(1800, 2000))))[1] == "5 years"
    assert periods.periods_for(dated("1901-03-01", "1902-05-01"))[1] == "year"
    assert groups.DATE not in groups.axes(dated("1901", "1901", None))


def test_columns_sort_naturally_and_many_numbers_form_ranges():
    rows = [{"age": str(20 + i), "room": f"r{i % 11}", "same": "x"} for i in range(40)]
    corpus = rtm.prepare(
        [Document(str(i), "wheat", row) for i, row in enumerate([*rows, {"same": "x"}])]
    )
    assert list(groups.axes(corpus).values()) == ["age", "room", "document"]
    rooms = groups.grouping(corpus, "column:room")
    assert rooms.labels == [*(f"r{i}" for i in range(11)), "(not given)"]
    ages = labels_of_documents(corpus, "column:age")
    assert (ages[0], ages[39], ages[40]) == ("20 to 23", "56 to 59", "(not given)")


def test_prevalence_is_the_mean_of_the_exported_shares(model):
    names = list("abcdef")
    shares = explore.document_shares(model, names)
    table = explore.prevalence(model, by="edition", names=names)
    assert len(table) == 12
    for _, row in table.iterrows():
        values = shares[shares["edition"] == row["group"]][row["name"]].astype(float)
        mean = values.mean()
        reach = stats.t.ppf(0.975, len(values) - 1) * values.sem() / (mean * (1 - mean))
        low, high = special.expit(special.logit(mean) + np.array([-reach, reach]))
        assert row[["documents", "share"]].tolist() == pytest.approx([len(values), mean], rel=1e-4)
        assert row["low"] < low + 1e-5 < high - 1e-5 < row["high"]
        assert row["high"] - row["low"] < 1.2 * (high - low)


def test_the_planted_trends_show(model):
    corpus = model.corpus_
    space, farming, sailing = (
        model.topic_word_[:, corpus.word_index[word]].argmax()
        for word in ("orbit", "wheat", "mast")
    )
    decades = estimates.topic_prevalence(model, groups.grouping(corpus, groups.DATE, "Decade"))
    assert decades.low[-1, space] > decades.high[0, space]
    assert decades.low[0, farming] > decades.high[-1, farming]
    editions = estimates.topic_prevalence(model, groups.grouping(corpus, "column:edition"))
    assert editions.low[0, sailing] > editions.high[1, sailing]


def test_one_division_within_another_is_the_prevalence_of_each_part(model):
    shares = explore.document_shares(model, list("abcdef"))
    decade = shares["date"].str[:3]
    expected = shares.groupby(["edition", decade])["c"].agg(["mean", "size"])
    table = explore.prevalence(model, "date", "decade", within="edition", topics=2)
    assert table["within"].tolist() == expected.index.get_level_values(0).tolist()
    assert table["share"].tolist() == pytest.approx(expected["mean"].tolist(), rel=1e-4)
    assert table["documents"].tolist() == expected["size"].tolist()


def test_numeric_codes_can_be_kept_apart():
    corpus = rtm.prepare([Document(str(i), "wheat", {"area": str(i % 30)}) for i in range(60)])
    assert explore.divisions(corpus) == ["area", "area (as categories)", "document"]
    assert len(groups.grouping(corpus, "area").labels) == 10
    assert groups.grouping(corpus, "area (as categories)").labels == [*map(str, range(30))]


def test_an_emptied_document_keeps_its_row_but_counts_for_nothing():
    texts = {"1900": "wheat barn wheat", "1901": "the of and", "1902": "mast sail mast"}
    corpus = rtm.prepare([Document(year, text, date=year) for year, text in texts.items()])
    model = rtm.LDA(n_topics=2).fit(corpus)
    shares = explore.document_shares(model, ["a", "b"])
    assert shares["date"].tolist() == list(texts)
    assert shares["a"].isna().tolist() == [False, True, False]
    found = estimates.topic_prevalence(model, groups.grouping(corpus, groups.DATE))
    assert found.documents.tolist() == [1, 0, 1]
    assert np.isnan(found.low).all()


def test_each_speaker_gets_the_topics_of_their_own_words():
    asked, answered = "wheat barn plough. " * 20, "mast sail keel. " * 20
    turns = (Turn(0, len(asked), "Farmer"), Turn(len(asked), len(asked + answered), "Sailor"))
    corpus = rtm.prepare([Document(name, asked + answered, turns=turns) for name in "ab"])
    model = rtm.LDA(n_topics=2, n_starts=3).fit(corpus)
    speakers = groups.grouping(corpus, groups.SPEAKER)
    found = estimates.topic_prevalence(model, speakers)
    farming = model.topic_word_[:, corpus.word_index["wheat"]].argmax()
    assert speakers.labels == ["Farmer", "Sailor"]
    assert found.documents.tolist() == [2, 2]
    assert found.mean[:, farming] == pytest.approx([1, 0], abs=0.02)


def test_word_rates_are_uses_per_word_and_never_certain(model):
    corpus = model.corpus_
    table = explore.word_rates(corpus, ["orbit", "absent"], by="date", period="decade")
    words = pd.DataFrame(
        [
            (d.year // 10, w == "orbit")
            for d in corpus.documents
            for w in d.text.lower().replace(".", "").split()
        ]
    ).groupby(0)[1]
    orbit, absent = table.iloc[:6], table.iloc[6:]
    assert orbit["uses"].tolist() == words.sum().tolist()
    assert orbit["rate"].tolist() == pytest.approx((10_000 * words.mean()).tolist())
    assert absent["high"].tolist() == pytest.approx((10_000 * np.log(40) / words.size()).tolist())


@pytest.mark.parametrize("key", ["abc", "slides", "bulletin"])
def test_one_undated_text_is_divided_along_its_length(key):
    sample = CATALOGUE[key]
    corpus = rtm.prepare(sample.load(), rtm.Preparation(**sample.preparation))
    assert next(iter(groups.axes(corpus))) == groups.POSITION
    along = groups.grouping(corpus, groups.POSITION)
    assert len(along.labels) >= 8
    assert along.labels[0].startswith("0–")
    assert along.labels[-1].endswith("–100%")
    found = estimates.topic_prevalence(rtm.LDA(n_topics=2).fit(corpus), along)
    assert found.mean.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_prevalence_starts_with_its_documented_columns_and_counts_topics_from_0(model):
    table = explore.prevalence(model, by="edition", names={2: "Boats"})
    assert list(table.columns[:5]) == ["topic", "group", "share", "low", "high"]
    assert table["topic"].tolist() == np.repeat(range(6), 2).tolist()
    assert table.query("name == 'Boats'")["topic"].tolist() == [2, 2]
    assert explore.prevalence(model, "edition", topics=[4, 1])["topic"].tolist() == [4, 4, 1, 1]


def test_every_division_can_be_asked_for_by_name():
    turns = (Turn(0, 10, "Ann"), Turn(11, 20, "Bo"))
    documents = [
        Document(
            name, "wheat barn mast sail", {"speaker": name, "party": "Whig"}, date, turns=turns
        )
        for name, date in [("a", "1901"), ("b", "1915")]
    ]
    model = rtm.LDA(n_topics=2).fit(rtm.prepare(documents))

    def labels(*arguments):
        return explore.prevalence(model, *arguments, topics=0)["group"].tolist()

    assert explore.divisions(model.corpus_) == ["date", "speaker (metadata)", "speaker", "document"]
    assert labels() == labels("date") == ["1901", "1915"]
    assert labels("date", "decade") == ["1900–1909", "1910–1919"]
    assert labels("speaker") == ["Ann", "Bo"]
    assert labels("speaker (metadata)") == labels("document") == ["a", "b"]
    assert labels("party") == ["Whig"]
    assert labels("position")[0].endswith("%")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"by": "party"}, 'divided by \'party\'. Choose "date", .*"edition"'),
        ({"by": "speaker"}, "divided by 'speaker'"),
        ({"by": ["edition"]}, "divided by"),
        ({"by": "date", "period": "era"}, 'Choose "day", .* or "century"'),
        ({"by": "edition", "period": "year"}, 'A period goes with by="date"'),
        ({"topics": [6]}, "no topic 6: topics count from 0 to 5"),
        ({"topics": -1}, "no topic -1"),
        ({"topics": []}, "at least one topic"),
        ({"names": ["a"]}, "list of 6 names"),
        ({"names": {9: "a"}}, "no topic 9"),
    ],
)
def test_a_wrong_argument_names_the_choices(model, arguments, message):
    with pytest.raises(rtm.InputError, match=message):
        explore.prevalence(model, **arguments)


def test_a_corpus_or_an_unfitted_model_is_refused(model):
    with pytest.raises(rtm.InputError, match="fitted LDA or RTM, not a Corpus"):
        explore.prevalence(model.corpus_)
    with pytest.raises(rtm.NotFittedError):
        explore.topic_table(rtm.LDA())
