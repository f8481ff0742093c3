import random

import pytest

import rtm
from rtm.executors import connect
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.topics import edits as topic_edits
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.unplaced import unplaced_table
from rtm_explorer.storage.upgrades import topics as upgrade


def topic_of(named, word):
    return int(named.model.topic_word_[:, named.corpus.word_index[word]].argmax())


def fresh(named, changes=None):
    """A retraining here starts afresh, so that names must be matched by their words."""
    project = named.analysis.project
    if changes:
        requests.apply(project, changes, [steps.LDA], connect(None), lambda *_: None, [steps.LDA])
    return NamedModel(Analysis(project), "lda")


def retrained(named, seed, n_topics=6, **preparation):
    model = rtm.LDASettings(n_topics=n_topics, n_starts=3, seed=seed)
    return fresh(named, {steps.LDA: model, steps.CORPUS: rtm.Preparation(**preparation)})


def send(named, action, topic=None, edited=None, **edit):
    """As the browser does, with the model as `named` shows it."""
    project = named.analysis.project
    edit |= {"action": action, "training": named.edits.training.model_dump()}
    if topic is not None:
        edit["topic"] = named.edits.topic(topic).model_dump()
    topic_edits.apply(project, Annotations(project, edited), edit)
    return fresh(named)


def space(named):
    return named.styles[topic_of(named, "orbit")]


def without_space(named):
    words = named.model.top_words(20, 1.0)[topic_of(named, "orbit")]
    return retrained(named, 0, excluded_words=words)


@pytest.fixture
def named(analyse):
    named = retrained(NamedModel(analyse("planted"), "lda"), 0)
    named.edits.save(topic_of(named, "orbit"), name="Space", note="Rises.")
    named.edits.save(topic_of(named, "violin"), hidden=True)
    return fresh(named)


def test_edits_are_kept_and_can_be_undone(named):
    music = topic_of(named, "violin")
    assert (space(named).name, space(named).note) == ("Space", "Rises.")
    assert set(named.used) - set(named.shown) == {music}
    assert not named.edits.unplaced
    named.edits.save(topic_of(named, "orbit"), name="")
    named.edits.save(music, hidden=False)
    assert "orbit" in space(fresh(named)).name
    assert len(fresh(named).shown) == 6


def test_edits_follow_their_topics_into_a_retrained_model(named):
    after = retrained(named, 7, excluded_words=("planet",))
    after.analysis.project.release([named.edits.model_key])
    assert (space(after).name, space(after).note) == ("Space", "Rises.")
    assert set(after.used) - set(after.shown) == {topic_of(after, "violin")}
    assert all(placed.similarity > 0.5 for placed in after.edits.placed.values())
    confirmed = send(after, "confirm")
    assert confirmed.styles == after.styles
    assert [placed.similarity for placed in confirmed.edits.placed.values()] == [None, None]


def test_a_topic_that_is_gone_is_listed_and_comes_back_with_its_model(named):
    after = without_space(named)
    assert "Space" not in after.names
    [row] = unplaced_table(after.analysis).to_dict("records")
    assert (row["what"], row["name"], row["note"]) == ("Topic of LDA", "Space", "Rises.")
    assert "orbit" in row["context"]
    assert space(retrained(after, 0)).name == "Space"


def test_an_unplaced_name_can_be_placed_by_hand_and_displaces_nothing_for_good(named):
    after = without_space(named)
    [id] = after.edits.unplaced
    music = topic_of(after, "violin")
    placed = send(after, "place", music, id=id)
    assert (placed.styles[music].name, placed.styles[music].hidden) == ("Space", False)
    assert [note.hidden for note in placed.edits.unplaced.values()] == [True]
    later = retrained(placed, 3, n_topics=5, excluded_words=("orbit",))
    assert len(later.edits.placed) + len(later.edits.unplaced) == 2


def test_a_deleted_name_is_gone_from_every_model(named):
    after = without_space(named)
    [id] = after.edits.unplaced
    back = retrained(send(after, "delete", id=id), 0)
    assert "Space" not in back.names and not back.edits.unplaced


def test_the_latest_name_wins_in_the_earlier_model_too(named):
    second = retrained(named, 0, excluded_words=("planet",))
    second = send(second, "name", topic_of(second, "orbit"), text="The heavens")
    assert space(retrained(second, 0)).name == space(retrained(second, 2)).name == "The heavens"


def test_a_cleared_name_stays_cleared_and_equal_names_are_both_carried(named):
    named = send(named, "name", topic_of(named, "wheat"), text="Space")
    second = retrained(named, 1)
    assert second.names.count("Space") == 2
    second = send(second, "name", topic_of(second, "orbit"), text=" ")
    for seed in (0, 2):
        again = retrained(second, seed)
        assert again.names.count("Space") == 1 and "orbit" in space(again).name


def test_an_edit_that_a_retraining_overtakes_lands_on_its_own_topic(named):
    retrained(named, 5)
    after = send(named, "name", topic_of(named, "wheat"), text="Farming")
    assert after.styles[topic_of(after, "wheat")].name == "Farming"


def test_an_edit_that_arrives_late_does_not_bring_a_cleared_name_back(named):
    topic = topic_of(named, "wheat")
    named = send(send(named, "name", topic, text="Farming"), "name", topic, text="")
    assert "Crops" not in send(named, "name", topic, edited=1.0, text="Crops").names


def test_too_long_a_name_is_refused_and_not_cut(named):
    with pytest.raises(rtm.InputError, match="200 characters"):
        send(named, "name", 0, text="x" * 201)


def test_copied_names_are_edited_apart(named):
    other = NamedModel(named.analysis, "rtm")
    requests.apply(named.analysis.project, {}, [steps.RTM], connect(None), lambda *_: None)
    assert "Space" not in other.names
    send(other, "copy", ids=list(named.edits.notes))
    other = NamedModel(Analysis(named.analysis.project), "rtm")
    assert space(other).name == "Space"
    other.edits.save(topic_of(other, "orbit"), name="Stars")
    assert space(fresh(named)).name == "Space"


@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_each_note_is_shown_or_listed_once_and_nothing_else_is(analyse, seed):
    chance, named = random.Random(seed), retrained(NamedModel(analyse("planted"), "lda"), 0)
    written = set()
    for step in range(60):
        topic, before = chance.choice(named.used), named
        action = chance.choice(["write", "write", "clear", "retrain", "place", "delete"])
        if action == "retrain":
            named = retrained(named, 0, chance.choice([2, 4, 6, 9]))
        elif action in ("write", "clear"):
            text = f"note {step}" * (action == "write")
            written = written - {named.styles[topic].note} | {text} - {""}
            named = send(named, "note", topic, text=text)
            notes = [text if k == topic else style.note for k, style in enumerate(before.styles)]
            assert [style.note for style in named.styles] == notes
        elif named.edits.unplaced:
            id, note = chance.choice(list(named.edits.unplaced.items()))
            named = send(named, action, topic, id=id)
            if action == "delete":
                written.remove(note.note)
            else:
                assert named.styles[topic].note == note.note
        found = [note.note for note in (*named.styles, *named.edits.unplaced.values())]
        assert sorted(filter(None, found)) == sorted(written)


def test_format_1_edits_stay_on_their_own_models(named):
    old, project = named, named.analysis.project
    new = retrained(old, 1)
    project.update(dict.fromkeys(f"annotation/{key}" for key in project.items("annotation/")))
    entries = {}
    for model, word, name, edited in (
        (old, "orbit", "Space", 1.0),
        (old, "wheat", "Cleared since", 1.0),
        (new, "orbit", "Space", 2.0),
    ):
        topic = topic_of(model, word)
        fields = {"name": name, "edited": edited, "words": model.edits.topic(topic).words}
        entries |= {f"topic/{model.edits.model_key}/{topic}/{k}": v for k, v in fields.items()}
    entries[f"topic/{new.edits.model_key}/answered"] = 2.0
    project.update(upgrade.upgraded(entries, project.holdings()))
    new = fresh(new)
    assert space(new).name == "Space" and "Cleared since" not in new.names
    assert [note.name for note in new.edits.unplaced.values()] == ["Cleared since"]
    assert {"Space", "Cleared since"} <= set(retrained(new, 0).names)
