import io
import json

import pytest

import rtm
from rtm.executors import connect
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.cli import main
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.methods import methods
from rtm_explorer.features.changes import collection, edits, subject_edits, subjects, tables
from rtm_explorer.features.changes.methods import find
from rtm_explorer.pipeline import project_file, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.corrections import corrections_of
from rtm_explorer.pipeline.named_subjects import NamedSubjects
from rtm_explorer.pipeline.unplaced import unplaced
from rtm_explorer.storage.workspace import Workspace
from tests.rtm_explorer.codes.coded import quietly, quotations
from tests.rtm_explorer.test_corrections import Page


def learn(project, **values):
    now = Analysis(project)
    changes = subjects.learning(now, now.settings(steps.SUBJECTS).replace(**values))
    requests.apply(project, changes, [steps.SEGMENTS], connect(), quietly)
    return Analysis(project)


def edit_of(project, word, action, **fields):
    named = NamedSubjects(Analysis(project))
    subject = max(range(len(named.words)), key=lambda k: named.words[k].get(word, 0))
    return subject_edits.edit_of(named, subject, action) | fields


def send(project, edit):
    edits.apply(project, Annotations(project), edit)


@pytest.fixture
def project(analyse):
    return learn(analyse("interviews").project).project


def test_one_document_the_exports_and_the_methods_agree(project):
    send(project, edit_of(project, "sleep", "name-subject", text=" Rest "))
    analysis = Analysis(project)
    rows, corpus = tables.segments(analysis), analysis.corpus
    found, named = find(analysis, corpus, 2, "hm"), collection.subjects_of(analysis, "hm")
    shown = collection.of_document(corpus, 2, found, corrections_of(analysis), named)
    own = rows[rows["document"] == corpus.documents[2].id]
    assert (shown.starts(), shown.names()) == (list(own["start"]), list(own["subject_name"]))
    assert rows["subject_name"].value_counts()["Rest"] == 5
    assert catalogue.TABLES["subjects"](analysis)["documents"].sum() == 24
    assert catalogue.TABLES["subject-transitions"](analysis)["times"].sum() == len(rows) - 6
    paragraph = methods(analysis).paragraph
    assert "HM-DM, had 5 subjects (a number set automatically)" in paragraph
    assert "We named 1 subject." in paragraph


def test_names_outlast_refits_and_come_back_with_their_subjects(project):
    late = edit_of(project, "pay", "name-subject", text="Money")
    send(project, edit_of(project, "sleep", "name-subject", text="Rest"))
    learn(project, n_states=1)
    send(project, late)
    assert [row.what for row in unplaced(Analysis(project))].count("Subject") >= 1
    named = NamedSubjects(learn(project, n_states=5, seed=3, subject_words="lda"))
    words = {style.name: list(named.words[k])[:8] for k, style in enumerate(named.styles)}
    assert "sleep" in words["Rest"]
    assert "pay" in words["Money"]
    assert not named.unplaced()


def test_subjects_with_the_same_best_words_get_different_names(project):
    named = NamedSubjects(Analysis(project))
    tops = "pay rent bills debt", "rent pay bills loan", "bed night sleep loan"
    named.words = [dict.fromkeys(top.split(), 1.0) for top in tops]
    names = [named.automatic_name(subject) for subject in range(3)]
    assert names == ["pay, rent, debt", "rent, pay, loan", "bed, night, sleep"]


def test_a_subject_becomes_a_code_once(project):
    send(project, edit_of(project, "sleep", "name-subject", text="Rest"))
    edit = edit_of(project, "sleep", "code-subject")
    send(project, edit)
    send(project, edit)
    rows = tables.segments(Analysis(project)).query("subject_name == 'Rest'")
    assert quotations(project) == sorted(("Rest", text.strip()) for text in rows["text"])
    learn(project, n_states=2)
    with pytest.raises(rtm.InputError, match="learned again"):
        send(project, edit)


def test_corrected_documents_are_given_to_the_model(project):
    page = Page(project, 1)
    page.send("add", to=page.after(page.starts[1], 2))
    wanted = Page(project, 1).starts
    analysis = learn(project)
    found = analysis[steps.SEGMENTS][1]
    assert analysis.corpus.token_start[found.edges[:-1]].tolist() == wanted
    assert "took our boundaries in 1 document as given" in methods(analysis).paragraph


def test_the_commands(capsys):
    main(["subjects", "--sample", "interviews", "--n-states", "3", "--json"])
    assert [row["subject"] for row in json.loads(capsys.readouterr().out)["subjects"]] == [1, 2, 3]
    main(["segment", "--sample", "interviews", "--context", "hm", "--json"])
    rows = json.loads(capsys.readouterr().out)["segments"]
    assert (len(rows), len({row["subject_name"] for row in rows})) == (24, 5)


def test_a_saved_project_keeps_its_subjects_and_their_names(project, tmp_path):
    send(project, edit_of(project, "sleep", "name-subject", text="Rest"))
    elsewhere = Workspace.at(tmp_path / "elsewhere")
    copy = project_file.add_to(elsewhere, io.BytesIO(project_file.to_bytes(project)))
    assert tables.segments(Analysis(copy)).equals(tables.segments(Analysis(project)))
    assert methods(Analysis(copy)) == methods(Analysis(project))
