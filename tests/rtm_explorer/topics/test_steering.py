"""Retraining goes on from the user's topics, and they can steer these."""

import json
import random
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

import rtm
from rtm.executors import connect
from rtm.reading import File
from rtm.topics.steering import Merge, Pin, Restore, SetAside, Split, TakeOut
from rtm_explorer.cli import main
from rtm_explorer.exports import catalogue, report
from rtm_explorer.exports.methods import methods
from rtm_explorer.pipeline import project_file, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.replay import replay
from rtm_explorer.pipeline.sources import UploadSource
from rtm_explorer.pipeline.stages import with_preset
from rtm_explorer.storage import history
from rtm_explorer.storage.project import RESULTS_KEPT
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE

FORMAT_1 = Path(__file__).parents[2] / "data" / "formats" / "1"
NAMES = {"orbit": "Space", "wheat": "Farming", "violin": "Music"}
QUIETLY = connect(None), lambda doing, done: None


class Researcher:
    def __init__(self, project, model_name):
        self.project, self.model_name = project, model_name
        self.step = steps.TRAINING[model_name]

    @property
    def now(self):
        return NamedModel(Analysis(self.project), self.model_name)

    @property
    def visits(self):
        return history.History.of(self.project, self.step.name).visits

    @property
    def done(self):
        return [visit.done for visit in self.visits if visit.done]

    def topic(self, word):
        now = self.now
        return int(now.model.topic_word_[:, now.corpus.word_index[word]].argmax())

    def prepare(self, **settings):
        requests.apply(self.project, {steps.CORPUS: settings}, [self.step], *QUIETLY)

    def retrain(self, afresh=False, **settings):
        changes = {self.step: settings}
        requests.apply(self.project, changes, [self.step], *QUIETLY, [self.step] * afresh)

    def steer(self, step, seen=None):
        requests.steer(self.project, self.model_name, (seen or self.now).stage, step, *QUIETLY)

    def undo(self, back=1):
        visit = [visit for visit in self.visits if visit.done][-back]
        requests.undo(self.project, self.model_name, visit.id, *QUIETLY)

    def names_are_on_their_topics(self):
        return all(self.now.names[self.topic(word)] == name for word, name in NAMES.items())


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "workspace")


def researcher(analyse, workspace, model_name):
    user = Researcher(analyse("planted", workspace=workspace).project, model_name)
    for word, name in NAMES.items():
        user.now.edits.save(user.topic(word), name=name, note=f"On {word}.")
    return user


@pytest.fixture
def user(analyse, workspace):
    return researcher(analyse, workspace, "rtm")


@pytest.fixture(params=["rtm", "lda"])
def either(analyse, workspace, request):
    return researcher(analyse, workspace, request.param)


def written(named):
    return {
        k: (*vars(named.styles[k]).values(), p.similarity) for k, p in named.edits.placed.items()
    }


def assert_same_model(one, other):
    np.testing.assert_array_equal(one.topic_word_, other.topic_word_)


def test_every_route_keeps_each_topics_number_name_and_note_with_no_review(either):
    either.now.edits.save(either.topic("violin"), hidden=True)
    first, numbers = either.now, [either.topic(word) for word in NAMES]
    before = written(first)
    for changes in (
        {steps.CORPUS: {"excluded_words": ["planet"]}},
        {steps.CORPUS: {"stemming": True}},
        {steps.READING: {"drop_duplicates": True}},
        {steps.GRAMMAR: {"min_count": 5}},
        {either.step: {"alpha": 0.2}},
    ):
        requests.apply(either.project, changes, [either.step], *QUIETLY)
        assert written(either.now) == before
        assert [either.topic(word) for word in NAMES] == numbers
    assert either.now.model.n_continued_ >= 4 and not either.done
    paragraph = methods(either.now.analysis, either.model_name).paragraph
    assert "The first model, with 6 topics" in paragraph and "added “planet” to" in paragraph


def test_putting_a_word_back_returns_to_the_very_model(user):
    first = user.now.model
    user.prepare(excluded_words=["planet"])
    user.prepare(excluded_words=[])
    assert user.now.model is first


def test_a_model_goes_on_though_the_text_changed_long_before_it_is_trained(user):
    for count in range(2, RESULTS_KEPT + 4):
        changes = {steps.CORPUS: {"min_word_count": count}}
        requests.apply(user.project, changes, [steps.CORPUS], *QUIETLY)
    requests.apply(user.project, {}, [steps.RTM], *QUIETLY)
    assert user.now.model.n_continued_ == 1 and user.names_are_on_their_topics()


def test_more_or_fewer_topics_are_split_or_merged_and_named(either):
    before = written(either.now)
    either.retrain(n_topics=7)
    assert written(either.now) == before
    assert either.done[-1].startswith("Split topic") and either.done[-1].endswith("and 7.")
    either.retrain(n_topics=1)
    assert all(f"({name})" in either.done[-1] for name in NAMES.values())
    edits = either.now.edits
    assert (len(edits.placed), len(edits.unplaced)) == (1, 2)
    either.undo(2)
    assert written(either.now) == before and not either.now.edits.unplaced and not either.done


def test_a_merge_keeps_the_one_name_and_a_name_written_since_survives_its_undo(user):
    space, first = user.topic("orbit"), user.now.model
    unnamed = min(set(range(6)) - set(user.now.edits.placed))
    user.steer(Merge(topics=(space, unnamed)))
    assert user.names_are_on_their_topics() and not user.now.edits.unplaced
    user.now.edits.save(user.topic("wheat"), note="Later.")
    user.undo()
    assert user.now.model is first and user.names_are_on_their_topics()
    assert user.now.styles[user.topic("wheat")].note == "Later."


def test_a_merged_topic_is_hidden_only_if_all_its_parts_were(user):
    for topic in 0, 1:
        user.now.edits.save(topic, name=f"Filler {topic}", hidden=True)
    user.steer(Merge(topics=(0, 1)))
    assert 0 not in user.now.shown
    user.steer(Merge(topics=(0, 2)))
    assert 0 in user.now.shown
    assert {note.name for note in user.now.edits.unplaced.values()} == {"Filler 0", "Filler 1"}


def test_the_name_of_a_half_does_not_pass_to_the_half_of_another_topic(user):
    user.steer(Split(topic=0))
    user.now.edits.save(6, name="Half")
    user.undo()
    user.steer(Split(topic=1))
    assert [note.name for note in user.now.edits.unplaced.values()] == ["Half"]


def test_steps_are_the_librarys_and_are_undone_exactly_after_their_results_have_gone(either):
    space, farming = either.topic("orbit"), either.topic("wheat")
    taken = [
        TakeOut(topic=space, words=("planet",)),
        SetAside(topic=farming),
        Pin(topic=space, words=("violin",)),
        Split(topic=space),
        Restore(topic=farming),
        Merge(topics=(space, farming)),
        SetAside(topic=0),
    ]
    seen = [either.now.model]
    for step in taken:
        either.steer(step)
        seen.append(either.now.model)
        assert_same_model(seen[-1], seen[-2].steer(step))
    paragraph = methods(either.now.analysis, either.model_name).paragraph
    for words in "in 7 steps", "(1) took “planet” out", "(4) split topic", "(6) merged topics":
        assert words in paragraph
    assert len(either.done) == len(taken)
    for earlier in reversed(seen[:-1]):
        either.undo()
        assert_same_model(either.now.model, earlier)
        np.testing.assert_array_equal(either.now.model.doc_topic_, earlier.doc_topic_)
    assert either.names_are_on_their_topics()


def test_undoing_a_step_keeps_a_later_exclusion(user):
    user.steer(Merge(topics=(user.topic("orbit"), user.topic("wheat"))))
    user.prepare(excluded_words=["planet"])
    user.undo()
    assert "planet" not in user.now.corpus.word_index
    assert user.now.model.n_topics_ == 6 and user.names_are_on_their_topics()


def test_a_step_that_another_overtakes_acts_on_the_topic_that_was_seen(user):
    seen = user.now
    word = seen.model.top_words()[5][0]
    for _ in range(2):  # A double click.
        user.steer(Merge(topics=(0, 1)), seen)
    user.steer(SetAside(topic=5), seen)
    assert user.now.set_aside == [user.topic(word)] == [1] and len(user.done) == 2
    user.retrain(seed=1)
    with pytest.raises(rtm.InputError, match="Topic 3 was merged or replaced"):
        user.steer(Split(topic=2), seen)


def test_a_step_that_fails_changes_nothing(user):
    first = user.now.model
    with pytest.raises(rtm.InputError, match="“zeppelin” is not in the text"):
        user.steer(Pin(topic=0, words=("zeppelin",)))
    assert user.now.model is first and not user.done


def test_starting_afresh_gives_the_librarys_model_and_can_be_undone(user):
    user.steer(Split(topic=0))
    user.prepare(excluded_words=["planet"])
    steered = user.now.model
    assert not requests.is_done(user.project, {steps.RTM: {}}, [steps.RTM], [steps.RTM])
    user.retrain(afresh=True)
    assert_same_model(user.now.model, rtm.RTM(7).fit(steered.grammar_))
    assert user.done[-1] == "Started afresh."
    assert all(placed.similarity for placed in user.now.edits.placed.values())
    user.undo()
    assert user.now.model is steered


@pytest.mark.parametrize(("other", "back"), [("seed", (3, 0)), ("preset", ("paper", "themes"))])
def test_another_seed_or_preset_starts_afresh_and_the_old_one_has_the_work(user, other, back):
    user.steer(Split(topic=0))
    steered = user.now.model
    user.retrain(**{other: back[0]})
    assert_same_model(user.now.model, rtm.RTM(7, **{other: back[0]}).fit(steered.grammar_))
    assert user.done[-1] == f"Started afresh with {other.title()}: {back[0]}."
    user.retrain(**{other: back[1]})
    assert user.now.model is steered


def test_keywords_name_their_topic_and_missing_ones_are_named(either):
    either.retrain(keywords={"Sky": ["orbit", "planet", "zeppelin"]})
    now = either.now
    assert (now.names[0], either.topic("orbit")) == ("Sky", 0)
    assert "“zeppelin” is not in the text" in now.model.notes_[0]
    assert [note.name for note in now.edits.unplaced.values()] == ["Space"]
    assert now.names[either.topic("wheat")] == "Farming"
    text = methods(now.analysis, either.model_name).text
    assert "defined topic 1 as “Sky” by 3 keywords" in text and "Keywords: Sky: orbit," in text
    either.undo()
    assert either.names_are_on_their_topics() and not either.now.model.settings.keywords


def test_shares_are_of_the_remainder_in_every_export(user):
    space = user.topic("orbit")
    user.steer(SetAside(topic=space))
    analysis = user.now.analysis
    topics = catalogue.TABLES["rtm-topics"](analysis)
    assert topics["share of words"].sum() == pytest.approx(1)
    assert topics[topics["set aside"]][["name", "share of words"]].values.tolist() == [["Space", 0]]
    prevalence = catalogue.TABLES["rtm-prevalence"](analysis)
    totals = prevalence.groupby(["by", "group"])["share"].sum()
    np.testing.assert_allclose(totals, 1, atol=1e-4)
    assert f"Set aside: <bdi>{space + 1} · Space" in report.html_report(analysis)
    assert f"Shares leave out topic {space + 1}," in methods(analysis).paragraph


def test_firmness_is_in_the_table_the_report_and_the_methods(user):
    analysis, runs = user.now.analysis, user.now.model.n_runs_
    assert set(catalogue.TABLES["rtm-topics"](analysis)["how firm"].str[:5]) == {"Firm:"}
    assert f" of {runs} runs" in report.html_report(analysis)
    assert f"of the {runs} pooled runs" in methods(analysis).paragraph
    user.steer(Merge(topics=(0, 1)))
    assert catalogue.TABLES["rtm-topics"](user.now.analysis)["how firm"][0].startswith("Merged")
    assert "a topic that was not merged was found" in methods(user.now.analysis).paragraph


def test_a_long_history_holds_few_corpora_and_opens_whole_elsewhere(user, workspace, monkeypatch):
    monkeypatch.setattr(history, "STEPS_KEPT", 2)
    for step in SetAside(topic=0), Restore(topic=0), Split(topic=0):
        user.steer(step)
    words = user.now.model.top_words(12)[user.topic("wheat")]
    words.remove("wheat")
    for count in range(1, 10):
        user.prepare(excluded_words=words[:count])
    held = list(user.project.holdings().values())
    assert (
        held.count("corpus") <= RESULTS_KEPT and held.count(history.SUMMARY) <= 2 * RESULTS_KEPT + 1
    )
    assert len(user.project.items("result/corpus/")) <= 2 * RESULTS_KEPT
    data = project_file.to_bytes(user.project)
    opened = Researcher(project_file.add_to(workspace, BytesIO(data)), "rtm")
    assert methods(opened.now.analysis) == methods(user.now.analysis)
    assert "in 12 steps" in methods(opened.now.analysis).paragraph
    opened.undo()
    assert opened.now.model.n_topics_ == 6 and opened.names_are_on_their_topics()


def test_a_format_1_model_goes_on_with_its_names_and_its_description(workspace):
    data = BytesIO((FORMAT_1 / "project.rtmproject").read_bytes())
    user = Researcher(project_file.add_to(workspace, data), "rtm")
    first, before = user.now.model, written(user.now)
    assert before and "pooled" not in methods(user.now.analysis).paragraph
    user.steer(Split(topic=0))
    assert written(user.now) == before
    assert "in version 0.1.0 by variational Bayes" in methods(user.now.analysis).paragraph
    user.undo()
    assert user.now.model is first


def test_keywords_wait_while_the_papers_preset_is_tried(user):
    user.retrain(keywords={"Sky": ["orbit"]})
    guided = user.now.model
    for preset in "paper", "themes":
        user.retrain(**with_preset(user.now.analysis.history(steps.RTM), preset))
        assert user.now.model.settings.preset == preset
    assert user.now.model is guided


def test_other_files_are_in_the_methods_and_are_not_replayed(analyse, workspace):
    files = [File(f"{d.id}.txt", d.text.encode()) for d in CATALOGUE["planted"].load()[:40]]
    user = Researcher(analyse(files[:30], workspace=workspace).project, "lda")
    user.steer(Split(topic=0))
    user.project.set("source", UploadSource.keep(user.project, files).identity)
    user.retrain()
    assert "(2) added or removed files" in methods(user.now.analysis, "lda").paragraph
    with pytest.raises(rtm.InputError, match="files were added or removed"):
        replay(user.project, "lda", pytest.fail)


def test_whatever_is_done_no_note_is_lost_and_a_replay_gives_the_same_topics(either, workspace):
    chance, user, notes = random.Random(0), either, {f"On {word}." for word in NAMES}

    def write(topic, word):
        notes.discard(user.now.styles[topic].note)
        notes.add(note := f"Note {chance.random()}")
        user.now.edits.save(topic, note=note)

    actions = [
        write,
        lambda topic, word: user.steer(Merge(topics=(topic, 0))),
        lambda topic, word: user.steer(Split(topic=topic)),
        lambda topic, word: user.steer(Pin(topic=0, words=(word,))),
        lambda topic, word: user.steer(SetAside(topic=topic)),
        lambda topic, word: user.retrain(n_topics=topic + 3),
        lambda topic, word: user.retrain(seed=topic % 2),
        lambda topic, word: user.retrain(keywords={word: [word]}),
        lambda topic, word: user.prepare(excluded_words=[word] * (topic % 2)),
        lambda topic, word: user.done and user.undo(),
    ]
    for _ in range(40):
        topic = chance.choice(user.now.used)
        with suppress(rtm.InputError):
            chance.choice(actions)(topic, user.now.model.top_words()[topic][0])
        found = [each.note for each in (*user.now.styles, *user.now.edits.unplaced.values())]
        assert sorted(filter(None, found)) == sorted(notes)
    copy = Researcher(workspace.copy(user.project), user.model_name)
    assert replay(copy.project, copy.model_name, lambda a: compute(a, [copy.step], *QUIETLY)) > 1
    assert_same_model(copy.now.model, user.now.model)
    assert copy.now.styles == user.now.styles


def topics_printed(capsys, *arguments):
    main(["topics", *map(str, arguments), "--json"])
    printed = capsys.readouterr()
    return json.loads(printed.out)["topics"], printed.err


def test_the_command_replays_a_project_from_its_text(either, tmp_path, capsys):
    either.steer(Merge(topics=(either.topic("orbit"), either.topic("wheat"))))
    either.prepare(excluded_words=["planet"])
    either.retrain(keywords={"Music": ["violin"]})
    either.steer(SetAside(topic=2))
    path, model = tmp_path / "study.rtmproject", ("--model", either.model_name)
    path.write_bytes(project_file.to_bytes(either.project))
    saved, said = topics_printed(capsys, path, *model)
    assert "Training" not in said
    replayed, said = topics_printed(capsys, path, *model, "--replay")
    assert replayed == saved and "Training" in said
    assert "the first training and 4 steps. The topics are the project's." in said
    assert "Split topic" in topics_printed(capsys, path, *model, "--n-topics", 6)[1]
    afresh, _ = topics_printed(capsys, path, *model, "--afresh")
    assert "set aside" in saved[0] and "set aside" not in afresh[0]


def test_the_button_the_command_and_python_agree(analyse, tmp_path, capsys):
    paths = [tmp_path / f"{n}.txt" for n in range(30)]
    for path, document in zip(paths, CATALOGUE["planted"].load(), strict=False):
        path.write_text(document.text)
    analysis = analyse([File(path.name, path.read_bytes()) for path in reversed(paths)])
    for name, fitted in (
        ("rtm", rtm.RTM().fit(rtm.repair(rtm.read(paths)))),
        ("lda", rtm.LDA().fit(rtm.read(paths))),
    ):
        printed, _ = topics_printed(capsys, *paths, "--model", name)
        assert [topic["words"] for topic in printed] == fitted.top_words()
        assert analysis[steps.TRAINING[name]].top_words() == fitted.top_words()


def test_the_command_takes_keywords(tmp_path, capsys):
    (tmp_path / "k.csv").write_text("topic,keyword\nSpace,orbit\nSpace,zeppelin\n")
    flags = "--keywords-file", tmp_path / "k.csv", "--keywords", "Farming: wheat"
    printed, said = topics_printed(capsys, "--sample", "planted", *flags)
    assert [topic["name"] for topic in printed[:2]] == ["Space", "Farming"]
    assert said.count("“zeppelin” is not in the text") == 1
    with pytest.raises(SystemExit, match=r"“Air” has no keyword.*“zeppelin”"):
        topics_printed(capsys, "--sample", "planted", "--keywords", "Air: zeppelin")


def test_another_columns_text_starts_afresh_and_takes_none_of_the_names(analyse, workspace):
    rows = ["ships harbour tide ferry,violin cello choir drum ferry"] * 6
    rows += ["wheat barn plough field,orbit comet planet rocket"] * 6
    table = File("two.csv", "\n".join(["first,second", *rows]).encode())
    project = analyse([table], {steps.READING: {"text_column": "first"}}, workspace).project
    user = Researcher(project, "rtm")
    user.now.edits.save(user.topic("wheat"), name="Farming")
    for column, is_placed in (("second", False), ("first", True)):
        changes = {steps.READING: {"text_column": column}}
        requests.apply(project, changes, steps.EVERY_MODEL, *QUIETLY)
        assert ("Farming" in user.now.names) == is_placed
        assert len(user.now.edits.unplaced) == (not is_placed)
