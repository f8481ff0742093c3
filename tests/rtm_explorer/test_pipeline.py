import dataclasses
import pickle

import numpy as np
import pytest

import rtm
from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.features.train.sweep import advice
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY, SWEEP
from rtm_explorer.storage.project import RESULTS_KEPT
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path)


@pytest.fixture
def analysis(analyse, workspace):
    return analyse("bulletin", workspace=workspace)


def apply(analysis, changes, targets=steps.EVERY_MODEL, report=None):
    """Returns the steps that ran."""
    ran = []
    report = report or (lambda doing, done: ran.append(doing))
    requests.apply(analysis.project, changes, targets, connect(None), report)
    return list(dict.fromkeys(ran))


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name != "sotu"])
def test_one_button_gives_the_librarys_models(analyse, name):
    analysis, sample = analyse(name), CATALOGUE[name]
    corpus = rtm.prepare(sample.load(), rtm.Preparation(**sample.preparation))
    model = rtm.RTM(n_topics=sample.n_topics).fit(rtm.repair(corpus))
    np.testing.assert_array_equal(analysis[steps.RTM].topic_word_, model.topic_word_)
    assert all(analysis.has(step) for step in steps.EVERY_MODEL)


def test_only_what_a_setting_affects_is_computed_and_only_once(analysis):
    changed, original = rtm.GrammarSettings(min_count=3), analysis.settings(steps.GRAMMAR)
    assert apply(analysis, {steps.GRAMMAR: changed}) == [steps.GRAMMAR.doing, steps.RTM.doing]
    assert apply(analysis, {steps.GRAMMAR: original}) == []


@pytest.mark.parametrize("step", [steps.SEGMENTS, SWEEP, *STABILITY.values()], ids=lambda s: s.name)
def test_what_a_step_hands_to_a_cluster_can_travel(analysis, step):
    sent = []

    class Travelling:
        def map(self, *arguments):
            sent.append(pickle.dumps(arguments[:3]))
            function, shared, tasks = pickle.loads(sent[-1])
            return [function(shared, task) for task in tasks]

    analysis.topic_styles("rtm")  # Leaves a cache on the model.
    analysis.project.release([analysis.key(step)])
    requests.apply(analysis.project, {}, [step], Travelling(), lambda doing, done: None)
    assert sent and analysis.has(step)


def test_a_stale_model_is_not_shown(analysis):
    apply(analysis, {steps.CORPUS: rtm.Preparation(stemming=True)}, [steps.CORPUS])
    assert Analysis(analysis.project).get(steps.RTM) is None


def test_retraining_lda_leaves_rtm_alone(analysis):
    for seed in range(1, RESULTS_KEPT + 4):
        apply(analysis, {steps.LDA: rtm.LDASettings(seed=seed)}, [steps.LDA])
    assert Analysis(analysis.project)[steps.RTM] is analysis[steps.RTM]
    assert list(analysis.project.holdings().values()).count("lda") == RESULTS_KEPT + 1


def test_a_restart_finds_the_same_results(analysis, tmp_path):
    again = Analysis(Workspace.at(tmp_path).projects()[0])
    np.testing.assert_array_equal(again[steps.RTM].doc_topic_, analysis[steps.RTM].doc_topic_)
    assert again[steps.RTM].corpus_ is again[steps.LDA].corpus_ is again.corpus


def test_a_setting_that_leaves_no_words_changes_nothing(analysis):
    with pytest.raises(rtm.InputError, match=r"(?i)fewest uses"):
        apply(analysis, {steps.CORPUS: rtm.Preparation(min_word_count=10_000)})
    assert Analysis(analysis.project)[steps.RTM] is analysis[steps.RTM]


def test_a_cancelled_job_changes_nothing(analysis):
    def cancel(doing, done):
        if doing == steps.RTM.doing:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        apply(analysis, {steps.RTM: rtm.RTMSettings(n_topics=3)}, report=cancel)
    assert Analysis(analysis.project)[steps.RTM] is analysis[steps.RTM]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (bytes(range(256)) * 4, "not text|binary"), (b"harbour", "one word|1 word")],
)
def test_bad_input_leaves_no_trace(analyse, analysis, workspace, tmp_path, data, cause):
    files = set(tmp_path.rglob("*"))
    with pytest.raises(rtm.InputError, match=cause):
        analyse([File("bad.txt", data)], workspace=workspace)
    assert [project.id for project in workspace.projects()] == [analysis.project.id]
    assert set(tmp_path.rglob("*")) == files


def test_a_job_that_does_not_fit_is_refused_beforehand(analysis):
    huge = dataclasses.replace(
        steps.LDA, name="huge", memory=lambda *_: 10**15, run=lambda *_: pytest.fail("It ran.")
    )
    with pytest.raises(rtm.InputError, match=r"GB of memory.*Lower the number of topics"):
        apply(analysis, {}, [huge])


def test_a_damaged_result_is_reported_and_can_be_made_again(analysis, workspace, tmp_path):
    path = workspace.file_store.path(analysis.project.file_name(analysis.key(steps.RTM)))
    path.write_bytes(path.read_bytes()[:-100])
    again = Analysis(Workspace.at(tmp_path).projects()[0])
    with pytest.raises(rtm.InputError, match="damaged"):
        again.get(steps.RTM)
    assert apply(again, {}) == [steps.RTM.doing]
    assert again[steps.RTM].top_words(5) == analysis[steps.RTM].top_words(5)


def test_the_sweep_advises_no_more_topics_than_the_text_fills(analysis):
    apply(analysis, {SWEEP: {"fewest": 10, "most": 40}}, [SWEEP])
    result = Analysis(analysis.project)[SWEEP]
    assert result.suggested == 10
    assert f"fills only {result.topics_used[0]}. Fewer may do better" in advice(result)


def test_a_change_to_some_settings_keeps_those_of_an_earlier_job(analysis):
    apply(analysis, {steps.RTM: {"preset": "paper"}}, [steps.RTM])
    apply(analysis, {steps.RTM: {"n_topics": 3}}, [steps.RTM])
    model = Analysis(analysis.project)[steps.RTM]
    assert (model.settings.preset, model.n_topics_) == ("paper", 3)
