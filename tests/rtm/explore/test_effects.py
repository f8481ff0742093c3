from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import linalg
from scipy.sparse import csr_array
from statsmodels.stats.multitest import multipletests

import rtm
from rtm import Document, explore
from rtm.explore.adjusting.variables import likely_cluster
from rtm.topics.runs import Runs
from sample_corpora import CATALOGUE

pytestmark = pytest.mark.filterwarnings("ignore::rtm.explore.EffectsWarning")

THEMES = [[f"{stem}{letter}" for letter in "abcdefgh"] for stem in ("pay", "bed", "bus", "tea")]
NAMES = ["a", "b", "c", "d"]
N = 360


@pytest.fixture(scope="module")
def survey():
    """The first theme rises with the arm "treated", and the second with age."""
    random = np.random.default_rng(0)
    age = random.integers(18, 80, N)
    frame = pd.DataFrame(
        {
            "arm": random.choice(["control", "placebo", "treated"], N),
            "age": age,
            "old": np.where(age + random.normal(0, 10, N) > 50, "yes", "no"),
            "party": random.choice(["Tory", "Whig"], N),
            "area": random.integers(1, 13, N),
            "weight": random.lognormal(0, 0.4, N).round(2),
            "person": np.sort(random.integers(0, 120, N)),
            "wave": (np.datetime64("2020-01-01") + random.integers(0, 900, N)).astype(str),
        }
    )
    frame["born"], frame["copy"] = 2020 - frame["age"], frame["arm"].str.upper()
    frame["stage"] = np.where(age < 35, "young", np.where(np.arange(N) % 2, "odd", "even"))
    frame["stage"] = np.where(np.arange(N) % 3, frame["stage"], "any")
    frame["north"] = frame["area"] > 6
    frame["income"] = ["", "refused", "NA"] * 4 + list(random.integers(10, 99, N - 12))
    frame["rare"] = ["z"] * 2 + ["x", "y"] * (N // 2 - 1)
    documents = []
    for index, row in frame.iterrows():
        mix = random.dirichlet(
            [0.3 + 0.6 * (row["arm"] == "treated"), (row["age"] / 60) ** 3, 0.4, 0.4]
        )
        words = [random.choice(THEMES[k]) for k in random.choice(4, random.integers(10, 40), p=mix)]
        documents.append(
            Document(str(index), " ".join(words), row.astype(str).to_dict(), row["wave"])
        )
    model = rtm.LDA(n_topics=4, n_starts=4).fit(rtm.prepare(documents))
    frame[NAMES] = explore.document_shares(model, NAMES)[NAMES].to_numpy(float)
    return model, frame


def topic_of(model, word):
    return int(model.topic_word_[:, model.corpus_.word_index[word]].argmax())


@pytest.mark.parametrize("weights", [None, "weight"])
def test_estimates_and_errors_are_those_of_statsmodels(survey, weights):
    model, frame = survey
    table = explore.effects(model, "arm", ["age", "party"], weights, treat_as={"age": "line"})
    assert list(table.columns[:5]) == ["topic", "level", "estimate", "low", "high"]
    assert table["level"].tolist() == ["placebo", "treated"] * 4
    for topic, name in enumerate(NAMES):
        fit = smf.wls(
            f"{name} ~ arm + age + party", frame, weights=frame[weights] if weights else 1.0
        ).fit()
        own = table[table["topic"] == topic]
        assert own["estimate"].tolist() == pytest.approx(fit.params.iloc[1:3].tolist(), abs=1e-6)
        errors = fit.get_robustcov_results("HC2").bse[1:3] if not weights else whitened_errors(fit)
        assert own["standard_error"].tolist() == pytest.approx(errors, rel=1e-3)
        assert ((own["high"] - own["low"]) / (2 * 1.96 * errors)).between(1, 1.2).all()
    assert table["adjusted_p"].tolist() == pytest.approx(
        multipletests(table["p"], method="fdr_bh")[1]
    )
    assert ((table["p"] < 0.05) == ((table["low"] > 0) | (table["high"] < 0))).all()


def whitened_errors(fit, clusters=None):
    """CR2, cluster by cluster."""
    x, residuals = fit.model.wexog, fit.wresid.to_numpy()
    bread = np.linalg.inv(x.T @ x)
    clusters = np.arange(len(x)) if clusters is None else clusters
    scores = []
    for cluster in np.unique(clusters):
        own = x[clusters == cluster]
        inflation = linalg.fractional_matrix_power(np.eye(len(own)) - own @ bread @ own.T, -0.5)
        scores.append(bread @ own.T @ inflation @ residuals[clusters == cluster])
    return np.linalg.norm(scores, axis=0)[1:3]


def test_clustered_errors_are_the_sandwich_of_whole_clusters(survey):
    model, frame = survey
    table = explore.effects(model, "arm", "party", "weight", cluster="person", topics=0)
    fit = smf.wls("a ~ arm + party", frame, weights=frame["weight"]).fit()
    expected = whitened_errors(fit, frame["person"].to_numpy())
    assert table["standard_error"].tolist() == pytest.approx(expected, rel=1e-4)
    plain = fit.get_robustcov_results("cluster", groups=frame["person"]).bse[1:3]
    assert table["standard_error"].tolist() == pytest.approx(plain, rel=0.05)


def test_a_moderator_gives_each_group_s_effect_and_their_difference(survey):
    model, frame = survey
    table = explore.effects(model, "old", moderator="party", topics=1)
    terms = smf.ols("b ~ old * party", frame).fit().params
    main, product = terms["old[T.yes]"], terms["old[T.yes]:party[T.Whig]"]
    assert table["estimate"].tolist() == pytest.approx([main, main + product, product], abs=1e-6)
    assert table["within"].tolist() == ["Tory", "Whig", "Whig"]
    assert table["within_baseline"].tolist() == ["", "", "Tory"]


def test_a_number_gets_a_natural_spline_and_codes_can_be_categories(survey):
    model, frame = survey
    knots = np.quantile(frame["age"], np.linspace(0, 1, 6), method="nearest")[1:-1].tolist()
    fit = smf.ols(f"a ~ cr(age, knots={knots}, constraints='center')", frame).fit()
    curve = explore.adjusted_shares(model, "age", topics=0)
    expected = fit.predict(curve.assign(age=curve["level"].astype(float))).clip(0, 1)
    assert curve["share"].tolist() == pytest.approx(expected.tolist(), abs=1e-6)
    means = frame.groupby("area")["a"].mean()
    table = explore.effects(model, "area", treat_as={"area": "categories"}, baseline=12, topics=0)
    assert table["level"].tolist() == [*map(str, range(1, 12))]
    assert table["estimate"].tolist() == pytest.approx((means - means[12])[:-1].tolist(), abs=1e-6)


def test_nothing_is_estimated_beyond_a_group_s_own_range(survey):
    model = survey[0]
    table = explore.effects(model, "age", moderator="stage", topics=0).query(
        "within_baseline == ''"
    )
    assert set(table.dropna(subset="estimate")["within"]) == {"any"}
    assert "There is no document where age is about" in table["sentence"].iloc[-1]
    curves = explore.adjusted_shares(model, "age", moderator="stage", topics=0).dropna(
        subset="share"
    )
    assert curves.query("within == 'young'")["level"].astype(int).max() < 37
    assert explore.plot_effects(model, "age", moderator="stage").data


def test_dates_are_curves_whether_built_in_or_a_column(survey):
    built_in, column = (explore.effects(survey[0], name) for name in ("date", "wave"))
    assert built_in["level"].tolist()[:2] == sorted(set(column["level"]))
    assert built_in["estimate"].tolist() == pytest.approx(column["estimate"].tolist())


def test_a_planted_effect_is_flagged_and_a_confounded_one_goes_with_its_control(survey):
    model = survey[0]
    pay, bed = topic_of(model, "paya"), topic_of(model, "beda")
    placebo, treated = explore.effects(
        model, "arm", ["age"], topics=pay, names={pay: "Pay"}
    ).itertuples()
    assert (placebo.flagged, treated.flagged, treated.depends_on_seed) == (False, True, False)
    assert 0 < treated.run_low <= treated.run_high
    assert treated.sentence.startswith(
        "“Pay” is more common where arm is treated than where it is control"
    )
    assert treated.share - treated.baseline_share == pytest.approx(treated.estimate)
    flags = [
        explore.effects(model, "old", held, topics=bed)["flagged"].item() for held in ([], ["age"])
    ]
    assert flags == [True, False]


def test_a_run_that_draws_a_topic_otherwise_can_give_the_opposite_sign():
    """Arm b uses one half of the first theme far more, and its other half less."""
    random, pay = np.random.default_rng(0), THEMES[0]

    def text(arm, theme):
        chances = [0.24] * 4 + [0.01] * 4 if arm == "b" and theme == 0 else None
        return " ".join(random.choice(THEMES[theme], 30, p=chances))

    themes = {"a": [0, 1, 2] * 20, "b": [0, 0, 1, 2] * 15}
    rows = [(arm, theme) for arm in themes for theme in themes[arm]]
    corpus = rtm.prepare([Document(str(i), text(*r), {"arm": r[0]}) for i, r in enumerate(rows)])
    model = rtm.LDA(n_topics=3, n_starts=4, short_texts=False).fit(corpus)
    first, second, third = (topic_of(model, theme[0]) for theme in THEMES[:3])
    own, moved = model.word_counts_, [corpus.word_index[word] for word in pay[:4]]
    other = own.copy()
    other[second, moved], other[first, moved] = own[first, moved] / 3, 0
    runs = Runs.of(csr_array(0.9 * np.vstack([own, other])), 2, corpus.vocabulary)
    model.history_ = replace(model.history_, runs=runs)
    table = explore.effects(model, "arm").set_index("topic")
    assert table["run_low"][first] < 0 < table["run_high"][first]
    assert table["run_high"][first] == pytest.approx(table["estimate"][first], abs=1e-3)
    assert table["depends_on_seed"][[first, third]].tolist() == [True, False]
    assert "depends on the seed: 1 of 2 runs finds the opposite" in table["sentence"][first]
    single = explore.effects(rtm.LDA(n_topics=3, n_starts=1).fit(corpus), "arm")
    assert single["run_low"].isna().all()


def test_runs_on_short_texts_lie_on_both_sides_of_the_estimate():
    table = explore.effects(rtm.LDA().fit(rtm.prepare(CATALOGUE["survey"].load())), "arm")
    assert (table["run_low"] < table["estimate"]).all()
    assert (table["estimate"] < table["run_high"]).all()


def test_an_effect_counts_the_runs_that_found_its_topic_as_firmness_does():
    model = rtm.LDA().fit(rtm.prepare(CATALOGUE["survey"].load()))
    model.firmness_ = np.where(np.arange(model.n_topics_) == 0, 1 / 4, model.firmness_)
    row = explore.effects(model, "arm", topics=0).iloc[0]
    assert row["depends_on_seed"]
    assert "6 of 24 runs found this topic" in row["sentence"]


def shares_by(**columns):
    rows = pd.DataFrame(columns).astype(str).to_dict("records")
    corpus = rtm.prepare([Document(str(i), "bus fares", row) for i, row in enumerate(rows)])
    return explore.Shares(corpus, np.arange(len(rows))[:, None] % 2, ["odd"])


def test_a_mark_for_a_missing_value_is_no_group():
    table = explore.effects(shares_by(faith=["None", "Sikh", "NA", "", "."] * 8), "faith")
    assert table[["baseline", "level", "left_out"]].values.tolist() == [["None", "Sikh", 24]]
    assert "24 with no value for “faith” (blank or “NA”)" in table.attrs["notes"][0]


def test_no_interval_allows_more_than_a_whole_document():
    table = explore.effects(shares_by(arm=["b", "b", "b"] + ["a"] * 5), "arm")
    assert -1 == table["low"][0] < table["estimate"][0] < table["high"][0] <= 1


def test_respondents_numbers_are_told_from_ages():
    random, person = np.random.default_rng(0), np.arange(300) // 2
    columns = {"age": random.integers(18, 80, 150)[person], "arm": random.choice(2, 150)[person]}
    assert likely_cluster(shares_by(**columns).corpus) is None
    assert likely_cluster(shares_by(**columns, id=person).corpus) == "id"


def test_an_effect_on_a_search_is_the_difference_of_its_rates(survey):
    corpus = survey[0].corpus_
    table = explore.effects(corpus, "party", searches=["pay*", "absent"])
    rates = explore.word_rates(corpus, "pay*", "party")["rate"]
    assert table["estimate"].tolist() == pytest.approx([rates[1] - rates[0], 0])
    assert table["low"].isna().tolist() == [False, True]
    assert "Under 3 documents have any of it." in table["sentence"][1]


def test_any_shares_serve(survey):
    model, frame = survey
    shares = explore.Shares(model.corpus_, frame[NAMES].to_numpy(), NAMES)
    ours, topics = explore.effects(shares, "arm", "age"), explore.effects(model, "arm", "age")
    assert ours["code"].unique().tolist() == NAMES
    assert ours["high"].tolist() == pytest.approx(topics["high"].tolist(), abs=1e-5)


def test_rows_left_out_and_small_groups_are_counted_with_their_cause(survey):
    weights = np.r_[np.ones(N - 3), 0, 0, np.nan]
    with pytest.warns(explore.EffectsWarning, match="345 of 360 documents are used"):
        table = explore.effects(survey[0], "arm", "income", weights)
    [note] = table.attrs["notes"]
    assert "12 with no number for “income”, which is blank or has words such as “refused”" in note
    assert "1 with no weight and 2 with a weight of 0" in note
    assert set(zip(table["documents"], table["left_out"], strict=True)) == {(345, 15)}
    table = explore.effects(survey[0], "rare", topics=0)
    assert table["low"].isna().tolist() == [False, True]
    assert "rare is z is too small: it has 2 documents" in table["sentence"][1]


@pytest.mark.parametrize(
    ("compare", "arguments", "message"),
    [
        ("arm", {"controls": ["age", "copy"]}, "“arm” is collinear with “copy”:"),
        ("arm", {"moderator": "copy"}, "“arm” is collinear with “copy”:"),
        ("age", {"controls": ["party", "born"], "treat_as": {"born": "categories"}}, "with “born”"),
        ("age", {"controls": ["born"]}, "“age” is collinear with “born”"),
        (
            "arm",
            {"controls": ["north", "area (as categories)"]},
            "“north” is collinear with “area”",
        ),
        ("arm", {"controls": "arm"}, "both compared and held constant"),
        ("rare", {"baseline": "z"}, "rare is z is too small"),
        ("arm", {"cluster": "party"}, "has 2 values of “party”"),
        ("arm", {"baseline": "none"}, "Choose “control”, “placebo” or “treated”"),
        ("colour", {}, "no column “colour”. Choose “date”, “arm”"),
        ("person", {"treat_as": {"person": "categories"}}, "at most 50"),
        ("arm", {"weights": "party"}, "“party” holds words"),
        ("arm", {"weights": [1, 2]}, "2 weights for 360 documents"),
        ("arm", {"weights": [-1] * N}, "cannot be negative"),
        ("arm", {"treat_as": {"arm": "curve"}}, "only be categories"),
        ("arm", {"treat_as": {"age": "line"}}, "neither compared"),
    ],
)
def test_a_question_that_has_no_answer_names_the_cause(survey, compare, arguments, message):
    with pytest.raises(rtm.InputError, match=message):
        explore.effects(survey[0], compare, **arguments)


def test_a_saved_figure_has_whole_names_and_its_legend_above_the_plot(survey):
    names = [f"Worries about the cost of living, part {n}" for n in NAMES]
    layout = explore.plot_effects(survey[0], "arm", names=names).layout
    assert all(label.endswith("…") for label in layout.yaxis.ticktext)
    saved = layout.meta["layout"]
    assert sorted(label.split(" · ")[1] for label in saved["yaxis"]["ticktext"]) == names
    assert saved["legend"]["orientation"] == "h"


def test_the_figures_draw_the_tables(survey):
    model = survey[0]
    table = explore.effects(model, "arm", "age").query("level == 'treated'").set_index("topic")
    dots = [trace for trace in explore.plot_effects(model, "arm", "age").data if trace.customdata][
        1
    ]
    order = [point[1] for point in dots.customdata]
    assert dots.x == pytest.approx(100 * table["estimate"][order])
    assert np.add(dots.x, dots.error_x.array) == pytest.approx(100 * table["high"][order])
    assert ["open" not in symbol for symbol in dots.marker.symbol] == table["flagged"][
        order
    ].tolist()
    shares = explore.adjusted_shares(model, "age", moderator="party", topics=2)
    figure = explore.plot_adjusted_shares(model, "age", moderator="party", topic=2)
    lines = [trace for trace in figure.data if trace.mode == "lines"]
    assert [line.name for line in lines] == ["party is Tory", "party is Whig"]
    assert [*lines[0].y, *lines[1].y] == pytest.approx(shares["share"].tolist())
