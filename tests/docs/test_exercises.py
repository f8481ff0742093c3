"""The answers in docs/guides/exercises.md. The addresses' is with the lesson's browser test."""

import numpy as np
import pytest

import filters
from rtm_explorer.features.changes import methods
from rtm_explorer.features.particles.payload import replay_view
from rtm_explorer.features.particles.replay import PLAIN, replay, stretch_of
from rtm_explorer.features.train import watch_payload
from rtm_explorer.features.train.small_text import SmallText
from rtm_explorer.pipeline import steps
from tests.rtm_explorer.test_guessing import scores


@pytest.mark.parametrize(
    ("sample", "rules", "least", "most"),
    [("abc", 2, 3 / 8, 3 / 8), ("tale", 59, 0.195, 0.205), ("bulletin", 48, 0.8, 1)],
)
def test_how_far_re_pair_shrinks_each_text(analyse, sample, rules, least, most):
    grammar = analyse(sample)[steps.GRAMMAR]
    assert len(grammar.rules) == rules
    assert least <= len(grammar.symbols) / grammar.corpus.n_tokens <= most


@pytest.mark.parametrize(("sample", "steps_taken"), [("tale", (106, 374)), ("bulletin", (72, 174))])
def test_what_a_pass_over_the_rules_saves(analyse, sample, steps_taken):
    text = SmallText(analyse(sample)[steps.GRAMMAR], sample)
    rules = watch_payload.one_pass(text, watch_payload.TOPICS, 0).data["rules"]
    assert (2 * len(rules), 2 * sum(len(rule["spans"]) for rule in rules)) == steps_taken


def test_the_bound_rises_to_another_height_from_each_start(analyse):
    text = SmallText(analyse("bulletin")[steps.GRAMMAR], "bulletin")
    views = [watch_payload.forming(text, "RTM", watch_payload.TOPICS, seed) for seed in range(4)]
    assert all((np.diff(view.data["bounds"][1:]) >= 0).all() for view in views)
    assert len({round(view.data["bounds"][-1]) for view in views}) == 4


def test_more_particles_come_closer_and_forgetting_predicts_better(analyse):
    analysis = analyse("slides")
    stretch = stretch_of(analysis.corpus, analysis[steps.MIXTURE], PLAIN, 0, 0)
    views = {
        n: replay_view(replay(stretch, filters.FilterSettings(n_particles=n), False), None)
        for n in (5, 20, 200, 1000)
    }
    assert [round(view["meanGap"], 1) for view in views.values()] == [3.0, 1.3, 0.2, 0.0]
    last = {name: round(values[-1], 1) for name, values in views[200]["perplexity"].items()}
    assert (last["particles"], last["unforgetting"]) == (2.3, 3.1)


def test_a_guess_one_sentence_late_is_a_hit_but_has_errors(analyse):
    analysis = analyse("spliced")
    rows = scores(analysis, analysis[steps.SEGMENTS][0].boundaries + 1, "joins")
    assert round(100 * rows["No boundaries at all"]["pk"]) == 48
    default = rows["Default: this text alone"]
    assert (default["segments"], default["pk"]) == (6, 0)
    assert rows["Your guess"]["f1"] == 1
    assert rows["Your guess"]["pk"] > 0


def test_the_filtered_curve_is_flat_at_any_word(analyse):
    analysis = analyse("bulletin")
    by_word, by_sentence = (
        methods.find(analysis, analysis.corpus, 0, name) for name in ("dm-words", "dm")
    )
    assert by_word.filtered.max() < 0.1
    changes = analysis[steps.SEGMENTS][0].boundaries
    assert len(changes) == 4
    assert ((by_sentence.filtered[changes] > 0.2) & (by_sentence.filtered[changes] < 0.5)).all()
    assert (by_sentence.probability[changes] > 0.95).all()
