"""Boundaries, labels and notes, edited as the Changes page edits them, but with no browser."""

import random
from io import BytesIO

import pandas as pd
import pytest

import filters
from rtm.errors import InputError
from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.annotations import kinds
from rtm_explorer.annotations.anchors import digest_of
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.changes import edits, methods, payload
from rtm_explorer.features.changes.collection import collection, of_document
from rtm_explorer.features.changes.joining import joined_corpus
from rtm_explorer.features.changes.tables import segments
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import (
    complete_upgrade,
    corrections_of,
    listed_unplaced,
    project_method,
)
from rtm_explorer.storage import sheets
from rtm_explorer.storage.upgrades.boundaries import upgraded
from sample_corpora import CATALOGUE

BULLETIN = CATALOGUE["bulletin"].load()[0].text


class Page:
    """What one drawing of the page holds, and the edits that it can send."""

    def __init__(self, project, document=0, method=None, joined=None):
        self.project, analysis = project, Analysis(project)
        corpus, method = joined or analysis.corpus, method or project_method(analysis)
        found = methods.find(analysis, corpus, document, method)
        shown = of_document(corpus, document, found, corrections_of(analysis, joined))
        self.data = payload.of_document(analysis, shown, method)
        self.rows = [(row["offset"], row["label"], row["note"]) for row in self.data["segments"]]
        self.starts = [offset for offset, _, _ in self.rows]
        self.cuts = self.data["text"]["cuts"]
        self.sentences = [self.cuts[token] for token in self.data["text"]["sentences"]]

    def send(self, action, segment=None, **details):
        if segment is not None:
            row = self.data["segments"][segment]
            details |= {"id": row["id"], "at": row["offset"]}
        elif action == "add":
            details["id"] = f"{self.data['subject']['scope']}/new-{random.getrandbits(64)}"
        edit = {**self.data["subject"], "action": action, **details}
        edits.apply(self.project, Annotations(self.project), edit)

    def after(self, offset, sentences=1):
        return self.sentences[self.sentences.index(offset) + sentences]


def change(project, step, **values):
    changes = {step: Analysis(project).settings(step).replace(**values)}
    requests.apply(project, changes, [steps.SEGMENTS], connect(), lambda doing, done: None)


def exported(project, document=0):
    analysis = Analysis(project)
    table = segments(analysis)
    rows = table[table.document == analysis.corpus.documents[document].id]
    return list(zip(rows.start, rows.label, rows.note, strict=True))


def written(project):
    """Each label, with the first words of its segment."""
    table = segments(Analysis(project))
    return {row.label: row.text[:20] for row in table.itertuples() if row.label}


def lost(project):
    return listed_unplaced(Analysis(project))


def test_edits_reach_the_table_and_are_counted(analyse):
    project = analyse("bulletin").project
    page = Page(project)
    _, _, second, third, fourth = page.starts
    moved, added = page.after(second, 2), page.sentences[-2]
    page.send("label", 0, text="Harbour")
    page.send("delete", 1)
    page.send("note", 2, text="=check this")
    page.send("move", 2, to=page.after(second))
    page.send("move", 2, to=moved)
    page.send("accept", 3)
    page.send("add", to=added)
    page.send("add", to=page.sentences[1])
    Page(project).send("delete", 1)
    Page(project).send("label", 4, text="Ending")
    table = segments(Analysis(project))
    assert table.start.tolist() == [0, moved, third, fourth, added]
    assert table.label.tolist() == ["Harbour", "", "", "", "Ending"]
    assert table.note.tolist() == ["", "=check this", "", "", ""]
    assert table.boundary.tolist() == ["start", "accepted", "accepted", "suggested", "accepted"]
    assert pd.read_excel(BytesIO(sheets.to_xlsx({"segments": table}))).note[1] == "=check this"
    assert collection(Analysis(project)).tally._asdict() == {
        "documents": 1,
        "placed": 1,
        "accepted": 1,
        "moved": 1,
        "removed": 1,
        "labelled": 3,
        "resized": 0,
        "methods": ("Default: this text alone",),
    }
    kinds.check(project.items())


def test_corrected_documents_stay_under_every_setting_until_new_suggestions(analyse):
    project = analyse("interviews").project
    Page(project, 0).send("accept-all")
    deleted = Page(project, 1).starts[2]
    Page(project, 1).send("delete", 2)
    Page(project, 2).send("label", 1, text="Sleep")
    corrected = [exported(project, document) for document in range(3)]
    for step, values in [
        (steps.CORPUS, {"excluded_speakers": ("Interviewer",), "stemming": True}),
        (steps.SEGMENTS, {"context": "lda", "any_word": True}),
        (steps.SEGMENTS, {"context": "none", "detail": 1}),
        (steps.CORPUS, {"units": "characters"}),
        (steps.CORPUS, {"units": "words", "excluded_speakers": ()}),
    ]:
        change(project, step, **values)
        assert [exported(project, document) for document in range(3)] == corrected
        assert Page(project, 1, "texttiling").rows == corrected[1]
    for document in range(3):
        Page(project, document).send("suggest")
        assert len(exported(project, document)) > len(corrected[document])
    assert set(corrected[0]) < set(exported(project, 0))
    assert deleted not in Page(project, 1).starts
    assert corrected[2][1] in exported(project, 2)


def test_a_boundary_moved_onto_a_deleted_one_has_its_own_label_only(analyse):
    page = Page(analyse("bulletin").project)
    for segment, name in ((1, "First"), (2, "Second")):
        page.send("label", segment, text=name)
        page.send("note", segment, text=name.lower())
    page.send("delete", 1)
    page.send("move", 2, to=page.starts[1])
    assert exported(page.project)[1:3] == [(page.starts[1], "Second", "second"), page.rows[3]]


def test_a_boundary_added_near_a_flag_is_one_more(analyse):
    page = Page(analyse("bulletin").project)
    near = page.cuts[page.data["edges"][2] - 3]
    page.send("add", to=near)
    assert Page(page.project).starts == sorted([near, *page.starts])


def test_segment_1_stays_segment_1_whatever_precedes_the_first_word(analyse):
    project = analyse([File("talk.txt", f"[00:00:00] {BULLETIN}".encode())]).project
    Page(project).send("label", 0, text="Opening")
    before = exported(project)
    for units in ("characters", "symbols", "words"):
        change(project, steps.CORPUS, units=units)
        assert exported(project) == Page(project).rows == before
        assert "accepted" not in segments(Analysis(project)).boundary.tolist()


def test_boundaries_that_other_units_put_in_one_word_stay_apart(analyse):
    project, start = analyse("bulletin").project, BULLETIN.index("library")
    change(project, steps.CORPUS, units="characters")
    for offset, note in (
        (start + 1, "one"),
        (start + 3, "two"),
        (len(BULLETIN.strip()) - 1, "end"),
    ):
        Page(project).send("add", to=offset)
        page = Page(project)
        page.send("note", page.starts.index(offset), text=note)
    before = exported(project)
    change(project, steps.CORPUS, units="words")
    assert exported(project) == Page(project).rows == before
    assert "".join(segments(Analysis(project)).text) == BULLETIN


def test_two_files_with_one_text_have_their_own_labels_under_another_split(analyse):
    project = analyse([File(name, BULLETIN.encode()) for name in ("a.txt", "b.txt")]).project
    Page(project, 1).send("label", 1, text="Books")
    assert [exported(project, document)[1][1] for document in (0, 1)] == ["", "Books"]
    change(project, steps.READING, split="paragraph")
    [name] = segments(Analysis(project)).query("label == 'Books'").document
    assert name.startswith("b.txt, ")


def test_two_tabs_keep_each_others_edits(analyse):
    project = analyse("bulletin").project
    one, other = Page(project), Page(project)
    one.send("label", 1, text="Books")
    one.send("move", 1, to=one.after(one.starts[1]))
    other.send("note", 1, text="From the other tab")
    assert exported(project)[1] == (one.after(one.starts[1]), "Books", "From the other tab")


def test_a_count_is_of_all_segments_and_holds_for_its_document_until_it_is_cleared(analyse):
    project = analyse("interviews").project
    before, page = len(segments(Analysis(project))), Page(project, 1)
    page.send("add", to=page.sentences[2])
    page.send("delete", 2)
    for count in (2, 6, 9):
        Page(project, 1).send("count", text=str(count))
        assert len(Page(project, 1).rows) == len(exported(project, 1)) == count
    assert len(segments(Analysis(project))) == before - len(page.rows) + 9
    with pytest.raises(InputError, match="whole number"):
        page.send("count", text="2.5")
    page.send("clear")
    assert len(segments(Analysis(project))) == before
    page.send("undo")
    assert len(exported(project, 1)) == 9


def test_edits_are_carried_to_another_split_and_back(analyse):
    project = analyse([File("news.txt", BULLETIN.encode())]).project
    page = Page(project)
    page.send("label", 0, text="Start")
    page.send("label", 2, text="At a paragraph")
    page.send("move", 3, to=page.after(page.starts[3], -1))
    page.send("label", 3, text="Before a paragraph")
    rows, labels = exported(project), written(project)
    change(project, steps.READING, split="paragraph")
    assert (written(project), lost(project)) == (labels, [])
    change(project, steps.READING, split="file")
    assert exported(project) == rows


def test_edits_are_carried_to_another_encoding(analyse):
    text = BULLETIN.replace(" the ", " thé ", 3)
    project = analyse([File("news.txt", text.encode())]).project
    Page(project).send("delete", 1)
    Page(project).send("label", 1, text="Kept")
    labels = [label for _, label, _ in exported(project)]
    change(project, steps.READING, encoding="cp1252")
    assert "thÃ©" in Analysis(project).corpus.documents[0].text
    assert [label for _, label, _ in exported(project)] == labels


@pytest.fixture
def survey(analyse):
    answers = [part.replace("\n", " ") for part in BULLETIN.split("\n\n")[:4]]
    table = pd.DataFrame(
        {
            "text": [*answers, "Yes", "No"],
            "other": ["Cats chase mice. Mice hide."] * 4 + ["No", "Yes"],
        }
    )
    return analyse([File("survey.csv", table.to_csv(index=False).encode())]).project


def test_what_finds_no_place_is_listed_placed_deleted_and_returns(survey):
    for document, label in ((0, "Placed"), (1, "Deleted"), (2, "Returns"), (4, "Short")):
        Page(survey, document).send("label", 0, text=label)
    before = written(survey)
    change(survey, steps.READING, text_column="other")
    assert written(survey) == {}
    assert {row.name: row.context[:20] for row in lost(survey)} == before

    page = Page(survey, 3)
    ids = {row["name"]: row["id"] for row in page.data["unplaced"]}
    page.send("place", id=ids["Placed"], to=page.sentences[1])
    with pytest.raises(InputError, match="already starts there"):
        page.send("place", id=ids["Returns"], to=page.sentences[1])
    page.send("discard", id=ids["Deleted"])
    assert written(survey) == {"Placed": "Mice hide."}
    assert [row.name for row in lost(survey)] == ["Returns", "Short"]

    change(survey, steps.READING, text_column="text")
    assert written(survey) == {name: before[name] for name in ("Returns", "Short")}
    assert [row.name for row in lost(survey)] == ["Placed"]


def test_an_edit_that_arrives_after_another_reading_is_kept(survey):
    page = Page(survey, 1)
    change(survey, steps.READING, text_column="other")
    page.send("note", 0, text="Late", quote="As it was")
    assert [(row.note, row.context) for row in lost(survey)] == [("Late", "As it was")]
    change(survey, steps.READING, text_column="text")
    assert exported(survey, 1)[0] == (0, "", "Late")


def test_labels_on_joined_texts_stay_out_of_the_project(analyse):
    analysis, texts = analyse("bulletin"), BULLETIN.split("\n\n")[:2]
    analysis.project.set("place/changes_texts", texts)
    joined = joined_corpus(analysis.corpus, *texts)
    Page(analysis.project, joined=joined).send("label", 0, text="Pasted")
    assert Page(analysis.project, joined=joined).rows[0] == (0, "Pasted", "")
    assert (written(analysis.project), lost(analysis.project)) == ({}, [])


def test_format_1_edits_show_the_same_segments_and_then_stay(analyse):
    analysis = analyse([File(name, BULLETIN.encode()) for name in ("a.txt", "b.txt")])
    project, key = analysis.project, f"boundary/{digest_of(BULLETIN)}"
    six = filters.segment_document(analysis.corpus, 0, filters.SegmentSettings(n_segments=6))
    first, deleted, near, *others = analysis.corpus.token_start[six.edges[:-1]].tolist()
    own = int(analysis.corpus.token_start[six.edges[2] + 1])
    entries = {
        f"{key}/count": 6,
        f"{key}/{first}/state": "accepted",
        f"{key}/{first}/label": "Start",
        f"{key}/{deleted}/state": "deleted",
        f"{key}/{deleted}/label": "Gone",
        f"{key}/{own}/state": "accepted",
        f"{key}/{own}/note": "Mine",
        "boundary/0123456789abcdef/40/state": "accepted",
        "boundary/0123456789abcdef/40/label": "Of another reading",
    }
    project.update(upgraded(entries, {}))
    kinds.check(project.items())
    complete_upgrade(analysis)
    change(project, steps.SEGMENTS, detail=2)
    expected = [(0, "Start", ""), (own, "", "Mine"), *((start, "", "") for start in others)]
    assert near not in others
    assert exported(project, 0) == exported(project, 1) == expected
    assert [row.name for row in lost(project)] == ["Of another reading"]
    Page(project, 0).send("label", 0, text="Only here")
    assert exported(project, 1) == expected


SETTINGS = [
    *((steps.SEGMENTS, {"detail": detail}) for detail in (-1, 0, 2)),
    *((steps.CORPUS, {"units": units}) for units in ("words", "symbols")),
    *((steps.CORPUS, {"excluded_speakers": names}) for names in ((), ("Interviewer",))),
]


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_and_settings_agree_with_a_simple_model(analyse, seed):
    """The model of a corrected document is its rows: {offset: (label, note, is the user's)}."""
    project, rng = analyse("interviews").project, random.Random(seed)
    models, histories = [None, None], [[], []]
    for turn in range(70):
        document = rng.randrange(2)
        page, history = (
            Page(project, document, rng.choice([None, "texttiling"])),
            histories[document],
        )
        before = models[document]
        # Until the first correction, the model takes the suggestions from the page.
        shown = {r["offset"]: (r["label"], r["note"], r["accepted"]) for r in page.data["segments"]}
        rows = dict(before or shown)
        assert shown == rows
        segment = rng.randrange(len(page.starts))
        at, free = page.starts[segment], rng.choice(sorted({*page.cuts} - {*page.starts}))
        label, note, _ = rows[at]
        action = rng.choice("label note add move delete undo setting setting clear suggest".split())
        if action == "setting":
            step, values = rng.choice(SETTINGS)
            change(project, step, **values)
        elif action == "undo":
            page.send("undo")
            models[document] = history.pop() if history else before
        elif action in ("clear", "suggest") and before:
            page.send(action)
            history.append(before)
            models[document] = None
            kept = {(at, *row[:2]) for at, row in before.items() if row[2] and action == "suggest"}
            own = Page(project, document).data["segments"]
            assert {(r["offset"], r["label"], r["note"]) for r in own if r["accepted"]} == kept
        elif action in ("label", "note", "add") or (action in ("move", "delete") and segment):
            text = f"{action} {turn}"
            page.send(action, None if action == "add" else segment, to=free, text=text)
            if action in ("move", "delete"):
                del rows[at]
            rows |= {
                "label": {at: (text, note, True)},
                "note": {at: (label, text, True)},
                "add": {free: ("", "", True)},
                "move": {free: (label, note, True)},
                "delete": {},
            }[action]
            history.append(before)
            models[document] = rows
        for index, model in enumerate(models):
            if model is not None:
                assert exported(project, index) == [(at, *model[at][:2]) for at in sorted(model)]
        assert not lost(project)
