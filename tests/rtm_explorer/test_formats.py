"""What earlier releases stored still opens, whole. The files in data/formats never change."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

import rtm
from rtm import archive
from rtm_explorer.annotations.kinds import KINDS
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.exports.catalogue import TABLES
from rtm_explorer.exports.methods import methods
from rtm_explorer.features.changes.tables import segments
from rtm_explorer.pipeline import effects, project_file, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import COMPARE, STABILITY, SWEEP
from rtm_explorer.pipeline.unplaced import unplaced
from rtm_explorer.storage.upgrades import places
from rtm_explorer.storage.workspace import Workspace

FOLDERS = [
    Path(__file__).parents[1] / "data" / "formats" / str(version)
    for version in range(1, archive.VERSION + 1)
]
each_version = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def from_project_file(folder, target):
    data = BytesIO((folder / "project.rtmproject").read_bytes())
    return project_file.add_to(Workspace.at(target), data)


def from_workspace(folder, target):
    with zipfile.ZipFile(folder / "workspace.zip") as file:
        file.extractall(target)
    [project] = Workspace.at(target).projects()
    return project


def contents(analysis):
    """Something of everything that a project holds."""
    table = segments(analysis)
    return {
        "name": analysis.project.name,
        "files": [file.name for file in analysis.source.files()],
        "report": str(analysis[steps.READING].report),
        "dates": [document.date for document in analysis.corpus.documents],
        "speakers": [turn.speaker for d in analysis.corpus.documents for turn in d.turns],
        "stemming": analysis.settings(steps.CORPUS).stemming,
        "rules": analysis[steps.GRAMMAR].rules.tolist(),
        "free energy": list(analysis[steps.RTM].free_energy_),
        "lda priors": analysis[steps.LDA].alpha_.tolist(),
        "mixture weights": analysis[steps.MIXTURE].weights_.tolist(),
        "topic name": analysis.topic_styles("rtm")[0].name,
        "topic note": analysis.topic_styles("rtm")[0].note,
        "segments": table[["start", "end", "boundary", "label", "note"]].to_numpy().tolist(),
        "comparison": [entrant.nats for entrant in analysis[COMPARE].entrants],
        "sweep": analysis[SWEEP].nats.tolist(),
        "stability": analysis[STABILITY["rtm"]].similarity.tolist(),
    }


@each_version
@pytest.mark.parametrize("opened", [from_project_file, from_workspace])
def test_a_project_opens_whole(folder, opened, tmp_path):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert contents(Analysis(opened(folder, tmp_path))) == expected


def account(analysis):
    """What format 2 added: how each result was made, steering, renamings and unplaced work."""
    styles = analysis.topic_styles("rtm")
    return {
        "methods": methods(analysis).paragraph,
        "written": [[style.note, style.hidden] for style in styles],
        "unplaced": [list(row) for row in unplaced(analysis)],
        "metadata": [document.metadata for document in analysis.corpus.documents],
        "vocabulary": list(analysis.corpus.vocabulary),
    }


@pytest.mark.parametrize("folder", FOLDERS[1:], ids=lambda folder: folder.name)
@pytest.mark.parametrize("opened", [from_project_file, from_workspace])
def test_a_project_is_described_as_it_was_made(folder, opened, tmp_path):
    expected = json.loads((folder / "account.json").read_text("utf-8"))
    assert account(Analysis(opened(folder, tmp_path))) == expected


def coded_work(analysis):
    """What format 3 added: codes, coders, subjects, guesses, effects and meaning."""
    tables = ("codebook", "codings", "agreement", "subjects")
    annotations = Annotations(analysis.project)
    return {
        "tables": {name: json.loads(TABLES[name](analysis).to_json()) for name in tables},
        "annotations": {name: sorted(annotations.of(kind)) for name, kind in KINDS.items()},
        "effects": effects.chosen(analysis.project).arguments(),
        "encoder": str(analysis[steps.LDA].meanings_.encoder),
    }


@pytest.mark.parametrize("folder", FOLDERS[2:], ids=lambda folder: folder.name)
@pytest.mark.parametrize("opened", [from_project_file, from_workspace])
def test_coded_work_opens_whole(folder, opened, tmp_path):
    expected = json.loads((folder / "coded.json").read_text("utf-8"))
    assert coded_work(Analysis(opened(folder, tmp_path))) == expected


def test_the_newest_format_holds_every_kind_of_annotation():
    held = json.loads((FOLDERS[-1] / "coded.json").read_text("utf-8"))["annotations"]
    assert [name for name in KINDS if not held.get(name)] == []


@each_version
def test_a_saved_model_opens_and_reads_new_text(folder):
    model = rtm.load(folder / "model.rtm")
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    assert list(model.free_energy_) == expected["free energy"]
    topic = model.topic_word_[:, model.corpus_.word_index["harbour"]].argmax()
    assert model.transform(["The harbour, the harbour."]).argmax() == topic


def test_places_saved_by_their_labels_open_at_the_same_views():
    old = {
        "place/topics_view": "Trends",
        "place/topics_order": "Earliest peak first",
        "place/topics_group": ["date", "Decade", 3],
        "place/search": "Word tree",
    }
    assert places.upgraded(old, {}) == old | {
        "place/topics_view": "trends",
        "place/topics_order": "peak",
        "place/topics_group": ["date", "decade", 3],
    }
