"""A later release changes defaults, adds settings and changes algorithms. Stored results stand."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import pytest
from pydantic import Field

import rtm
from rtm.executors import connect
from rtm.settings import Formerly
from rtm.storable import CLASSES
from rtm.topics import training
from rtm_explorer import __version__, models
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.methods import methods
from rtm_explorer.pipeline import project_file, requests, steps
from rtm_explorer.pipeline import step as step_module
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import COMPARE, STABILITY, SWEEP
from rtm_explorer.storage.history import SUMMARY
from rtm_explorer.storage.upgrades.settings import DEFAULTS
from rtm_explorer.storage.workspace import Workspace

FORMAT_1 = Path(__file__).parents[1] / "data" / "formats" / "1"
JUDGING = (COMPARE, SWEEP, STABILITY["rtm"])
SHOWN = (steps.READING, steps.CORPUS, *steps.EVERY_MODEL, *JUDGING)
AUTOMATIC_TOPICS = {steps.LDA: rtm.LDASettings(), steps.RTM: rtm.RTMSettings()}


class LaterRelease:
    """Changes the running code as its next release might."""

    def __init__(self, patches):
        self._patches, self._changed = patches, []

    def begin(self):
        self._patches.setattr(step_module, "__version__", "9.0.0")

    def change_default(self, settings, name, value):
        self._patches.setattr(settings.model_fields[name], "default", value)
        self._changed.append(settings)
        settings.model_rebuild(force=True)
        assert getattr(settings(), name) == value

    def change_step(self, step, **changes):
        for name, value in changes.items():
            self._patches.setitem(vars(step), name, value)

    def change_automatic_topics(self, count):
        self._patches.setattr(training, "choose_count", lambda *text: (count, "groups"))

    def undo(self):
        self._patches.undo()
        for settings in self._changed:
            settings.model_rebuild(force=True)


@pytest.fixture
def later():
    release = LaterRelease(pytest.MonkeyPatch())
    yield release
    release.undo()


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path)


@pytest.fixture
def format_1(workspace):
    return project_file.add_to(workspace, BytesIO((FORMAT_1 / "project.rtmproject").read_bytes()))


@pytest.fixture
def today(analyse, workspace):
    project = analyse("bulletin", AUTOMATIC_TOPICS, workspace).project
    apply(project, {}, JUDGING)
    return project


@pytest.fixture(params=["format_1", "today"])
def project(request):
    return request.getfixturevalue(request.param)


def apply(project, changes, targets, report=None, afresh=()):
    """Returns the steps that ran."""
    ran = []
    report = report or (lambda doing, done: ran.append(doing))
    requests.apply(project, changes, targets, connect(None), report, afresh)
    return list(dict.fromkeys(ran))


def shown(project):
    analysis = Analysis(project)
    assert all(map(analysis.has, SHOWN))
    return {
        "keys": [analysis.key(step) for step in SHOWN],
        "methods": [methods(analysis, name).text for name in models.TOPIC_MODELS],
        **{
            name: catalogue.TABLES[name](analysis).to_csv()
            for name in ("rtm-topics", "segments", "settings")
        },
    }


def test_every_setting_of_every_step_that_ran_is_stored(project):
    analysis = Analysis(project)
    for task in analysis.tasks(SHOWN):
        names = task.step.settings().model_fields.keys()
        assert project.get(f"settings/{task.step.name}").keys() == task.record.settings.keys()
        assert names >= task.record.settings.keys() >= DEFAULTS[task.step.name].keys()
    for step in JUDGING:
        inner = analysis.task(step).record.inner
        assert inner and all({"max_iter", "n_starts"} <= own.keys() for own in inner.values())
    assert project.get("settings/stability-lda") is None


def test_changed_defaults_and_algorithms_change_and_relabel_nothing(project, later):
    before = shown(project)
    later.begin()
    for settings in rtm.LDASettings, rtm.RTMSettings:
        later.change_default(settings, "n_starts", 13)
        later.change_default(settings, "max_iter", 77)
    later.change_default(rtm.Preparation, "numbers", True)
    later.change_default(rtm.MixtureSettings, "seed", 5)
    later.change_default(steps.SEGMENTS.settings(), "context", "dm")
    later.change_default(STABILITY["rtm"].settings(), "n_seeds", 2)
    later.change_automatic_topics(7)
    for step in steps.EVERY_MODEL:
        later.change_step(step, method=lambda settings: "a new algorithm")
    later.change_step(steps.SEGMENTS, also_needs=lambda settings: {steps.LDA: None})
    assert shown(project) == before
    assert apply(project, {}, SHOWN) == apply(project, {steps.CORPUS: {}}, steps.EVERY_MODEL) == []


def test_an_added_setting_has_its_former_value_in_old_projects(analyse, project, workspace, later):
    class Added(rtm.GrammarSettings):
        greedy: Annotated[bool, Formerly(False)] = Field(True, title="Greedy")

    def run(work, settings, corpus):
        return rtm.repair(corpus, max_rules=1 if settings.greedy else None)

    before = shown(project)
    later.begin()
    later.change_step(steps.GRAMMAR, settings=lambda: Added, run=run)
    assert shown(project) == before
    assert not Analysis(project).settings(steps.GRAMMAR).greedy
    new = analyse("bulletin", workspace=workspace)
    assert len(new[steps.GRAMMAR].rules) == 1
    assert "Greedy: yes" in methods(new).text

    apply(project, {steps.GRAMMAR: {"greedy": True}}, [steps.RTM])
    assert len(Analysis(project)[steps.GRAMMAR].rules) == 1
    assert apply(project, {steps.GRAMMAR: {"greedy": False}}, [steps.RTM]) == []
    assert shown(project) == before


@pytest.mark.parametrize("step", [*SHOWN, STABILITY["lda"]], ids=lambda step: step.name)
def test_a_setting_added_since_format_1_says_what_it_was_before(step):
    for name, field in step.settings().model_fields.items():
        is_marked = any(isinstance(mark, Formerly) for mark in field.metadata)
        is_known = name in DEFAULTS.get(step.name, [name])
        assert is_known or is_marked, f"Mark {name} with rtm.settings.Formerly."


def test_a_key_covers_the_defaults_of_nested_models(today, later):
    def new_keys():
        return [Analysis(today, renewed=[step]).key(step) for step in (steps.RTM, *JUDGING)]

    before = new_keys()
    later.change_default(rtm.LDASettings, "max_iter", 77)
    assert not set(before) & set(new_keys())


def test_projects_share_a_result_only_within_a_release(analyse, workspace, today, later):
    same = analyse("bulletin", AUTOMATIC_TOPICS, workspace)
    assert same[steps.RTM] is Analysis(today)[steps.RTM]
    assert methods(same, "lda") == methods(Analysis(today), "lda")
    later.begin()
    later.change_automatic_topics(7)
    new = analyse("bulletin", AUTOMATIC_TOPICS, workspace)
    assert new.project.origin == today.origin
    assert new[steps.RTM].n_topics_ == 7 != Analysis(today)[steps.RTM].n_topics_


def test_an_old_project_retrains_with_its_own_settings_and_cites_both_releases(format_1, later):
    later.change_default(rtm.RTMSettings, "n_starts", 13)
    before = shown(format_1)
    assert "with RTM Explorer 0.1.0." in before["methods"][0]
    assert __version__ not in before["methods"][0]
    assert apply(format_1, {steps.RTM: {"n_topics": 3}}, [steps.RTM], afresh=[steps.RTM]) == [
        steps.LDA.doing,
        steps.RTM.doing,
    ]
    written = methods(Analysis(format_1)).paragraph
    assert "0.1.0 (reading the text, finding words and sentences, building the grammar" in written
    assert f"{__version__} (training LDA and training RTM)" in written
    assert "from one random start" in written
    last = Analysis(format_1).history(steps.RTM).visits[-1]
    requests.undo(format_1, "rtm", last.id, connect(None), lambda *_: pytest.fail("It trained."))
    assert shown(format_1) == before


def test_starting_afresh_with_the_same_settings_asks_for_this_releases_model(today, later):
    def cancel(doing, done):
        if doing == steps.RTM.doing:
            raise InterruptedError

    again, before, old = {steps.RTM: {}}, shown(today), Analysis(today)[steps.LDA]
    assert requests.is_done(today, again, [steps.RTM])
    later.begin()
    later.change_automatic_topics(7)
    assert requests.is_done(today, again, [steps.RTM])
    assert not requests.is_done(today, again, [steps.RTM], [steps.RTM])
    with pytest.raises(InterruptedError):
        apply(today, again, [steps.RTM], cancel, [steps.RTM])
    assert shown(today) == before

    apply(today, again, [steps.RTM], afresh=[steps.RTM])
    for seed in 1, 0:
        apply(today, {steps.RTM: {"seed": seed}}, [steps.RTM])
    assert Analysis(today)[steps.RTM].n_topics_ == 7
    assert Analysis(today)[steps.LDA] is old
    assert requests.is_done(today, again, [steps.RTM])


def test_records_travel_in_a_copy_and_a_file(today, workspace, later):
    before, data = shown(today), project_file.to_bytes(today)
    later.begin()
    assert shown(workspace.copy(today)) == before
    assert shown(project_file.add_to(workspace, BytesIO(data))) == before


def test_a_saved_model_keeps_its_full_settings(today, tmp_path, later):
    n_starts = rtm.RTMSettings().n_starts
    rtm.save(Analysis(today)[steps.RTM], tmp_path / "model.rtm")
    later.change_default(rtm.RTMSettings, "n_starts", 13)
    later.change_default(rtm.Preparation, "numbers", True)
    for path, then in (tmp_path / "model.rtm", n_starts), (FORMAT_1 / "model.rtm", 1):
        model = rtm.load(path)
        assert (model.settings.n_starts, model.corpus_.preparation.numbers) == (then, False)


def test_a_saved_model_gives_an_added_setting_its_former_value(monkeypatch):
    class RTMSettings(rtm.RTMSettings):
        pooled: Annotated[bool, Formerly(False)] = Field(True, title="Pooled")

    monkeypatch.setitem(CLASSES, "RTMSettings", RTMSettings)
    assert rtm.load(FORMAT_1 / "model.rtm").settings.pooled is False


def test_records_go_with_their_results(today):
    for seed in range(1, 8):
        apply(today, {steps.LDA: {"seed": seed}}, [steps.LDA])
    results = {key for key, kind in today.holdings().items() if kind != SUMMARY}
    assert {record["key"] for record in today.items("result/").values()} == results
