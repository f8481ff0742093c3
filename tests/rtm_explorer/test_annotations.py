import itertools
import threading
import time

import pytest

import rtm
from rtm_explorer.annotations import kinds
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.annotations.topics import TopicEdits, TopicNote
from rtm_explorer.server.edits import Message, store_once
from rtm_explorer.storage.workspace import Workspace


@pytest.fixture
def project():
    project = Workspace.in_memory().create("Test")
    project.open()
    return project


def test_the_latest_edit_of_each_field_wins_in_whatever_order_they_arrive(project):
    edits = [
        lambda id: Annotations(project, 1.0).change(TopicNote, id, name="First", hidden=True),
        lambda id: Annotations(project, 2.0).remove(TopicNote, id),
        lambda id: Annotations(project, 3.0).change(TopicNote, id, name="Second", note="Why"),
        lambda id: Annotations(project, 4.0).change(TopicNote, id, note=""),
    ]
    for id, order in enumerate(itertools.permutations(edits)):
        for edit in order:
            edit(str(id))
    assert list(Annotations(project).of(TopicNote).values()) == [TopicNote(name="Second")] * 24


def test_a_fast_clock_on_another_computer_blocks_no_edit(project):
    Annotations(project, time.time() + 3600).change(TopicNote, "a", name="Theirs")
    Annotations(project).change(TopicNote, "a", name="Mine")
    assert Annotations(project).get(TopicNote, "a").name == "Mine"


def test_undo_takes_back_whole_steps_and_is_stored(project):
    for name in ("One", "Two", "Two"):
        store = Annotations(project)
        with store.undoable("here"):
            store.change(TopicNote, "a", name=name)
            store.change(TopicNote, "b", note=name)
    kinds.check(project.items())
    store = Annotations(project)
    store.undo("here")
    assert store.of(TopicNote) == {"a": TopicNote(name="One"), "b": TopicNote(note="One")}
    store.undo("here")
    assert not store.of(TopicNote) and not store.can_undo("here")


@pytest.mark.parametrize(
    "entries",
    [
        {"annotation/topic/a": {"values": {"name": 3}, "edited": {}}},
        {"annotation/topic/a": {"values": {}, "edited": {"name": "now"}}},
        {"annotation/topic/a": {"values": {}}},
        {"annotation/unknown/a": {"values": {}, "edited": {}}},
        {"undo/here": [{"source": {"sample": "planted"}}]},
    ],
)
def test_entries_that_fit_no_kind_are_refused(entries):
    with pytest.raises((ValueError, KeyError)):
        kinds.check(entries)


def deliver(project, serial, text, arrived, age=0.0, tab="one", workspace=None):
    def apply(feature, project, annotations, edit):
        annotations.change(TopicNote, "a", name=annotations.get(TopicNote, "a").name + edit["text"])
        if edit["text"] == "!":
            raise rtm.InputError("Refused.")

    fields = {"feature": "topics", "edit": {"text": text}, "tab": tab, "serial": serial}
    message = Message(project=project.id, age=age, **fields)
    store_once(workspace or project.store, message, arrived, apply)
    return Annotations(project).get(TopicNote, "a").name


def test_an_edit_is_made_once_and_in_its_tabs_order(project):
    assert deliver(project, 1, "a", arrived=10) == deliver(project, 1, "a", arrived=11) == "a"
    assert deliver(project, 2, "b", arrived=12, age=5) == "ab"
    assert deliver(project, 1, "c", arrived=13, age=9, tab="long_offline") == "ab"


def test_a_refused_edit_changes_nothing_and_reaches_no_other_visitors_project(project):
    with pytest.raises(rtm.InputError, match="Refused"):
        deliver(project, 1, "!", arrived=10)
    with pytest.raises(rtm.InputError, match="deleted"):
        deliver(project, 2, "x", arrived=11, workspace=project.store.of_visitor("other", 100))
    assert deliver(project, 3, "a", arrived=12) == "a"


def test_one_visitor_waiting_for_the_database_holds_up_no_other(project):
    waiting, holding = (TopicEdits(project, "rtm", "key", None, []) for _ in range(2))
    other = threading.Thread(target=lambda: waiting.notes, daemon=True)

    def read_in_a_transaction():
        with project.transaction():
            other.start()
            other.join(0.1)
            return holding.notes

    own = threading.Thread(target=read_in_a_transaction, daemon=True)
    own.start()
    own.join(30)
    assert not own.is_alive()
