"""Effects in a project, on the command line, and in the record for reviewers."""

import io
import json
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from lxml import html

import rtm
from rtm import explore
from rtm.executors import connect
from rtm.reading import File
from rtm.topics.steering import Merge, SetAside
from rtm_explorer.annotations import names
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.cli import main
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.methods import methods
from rtm_explorer.exports.record import record
from rtm_explorer.exports.report import html_report
from rtm_explorer.pipeline import effects, growth, project_file, requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.effects import Choice
from rtm_explorer.pipeline.file_list import FileChange
from rtm_explorer.storage.workspace import Workspace
from sample_corpora import CATALOGUE
from tests.rtm_explorer.codes.coded import code, quietly

NAME = 'Pay <b>"""\n$1'
CHOICE = Choice(
    compare="arm",
    controls=("age", "party"),
    weights="weight",
    cluster="respondent",
    searches=("tax*",),
)


def table_of(documents):
    rows = [{"id": d.id, "text": d.text, **d.metadata} for d in documents]
    return pd.DataFrame(rows).drop(columns="subject").to_csv(index=False).encode()


@pytest.fixture(scope="module")
def answers():
    return CATALOGUE["survey"].load()


@pytest.fixture
def project(analyse, answers):
    """Steered twice, with a name, a hidden topic, a renamed value, a code and a comparison."""
    changes = {
        steps.READING: rtm.ReadSettings(text_column="text", id_column="id"),
        steps.RTM: {"n_topics": 7, "seed": 5, "n_starts": 4},
    }
    project = analyse([File("wave 1/answers.csv", table_of(answers))], changes).project
    for step in Merge(topics=(1, 2)), SetAside(topic=3):
        requests.steer(project, "rtm", Analysis(project).stage("rtm"), step, connect(), quietly)
    Analysis(project).topic_edits("rtm").save(0, name=NAME, note="Seen twice")
    Analysis(project).topic_edits("rtm").save(4, hidden=True)
    names.write(Annotations(project), "arm", "leaflet", "sent a leaflet")
    for document in answers[:12]:
        code(project, document.text, "Early")
    effects.choose(project, CHOICE)
    return project


def unpacked(data, folder):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        file.extractall(folder)
        return file.namelist()


def test_the_chosen_comparison_joins_the_tables_the_report_and_the_methods(project, tmp_path):
    workspace = Workspace.at(tmp_path)
    analysis = Analysis(project_file.add_to(workspace, io.BytesIO(project_file.to_bytes(project))))
    table = catalogue.TABLES["rtm-effects"](analysis)
    assert table["on"].unique().tolist() == ["topics", "searches", "codes"]
    assert table.query("on == 'topics'")["topic"].tolist() == [1, 2, 3, 6]
    with pytest.warns(explore.EffectsWarning, match="no value for “party”"):
        own = explore.effects(
            analysis[steps.RTM], "arm", ["age", "party"], "weight", cluster="respondent", topics=0
        )
    numbers = ["level", "estimate", "low", "high", "adjusted_p", "run_low"]
    assert table[numbers].iloc[0].tolist() == own[numbers].iloc[0].tolist()
    assert table["level"][0] == "sent a leaflet"
    page = html.fromstring(html_report(analysis))
    assert sorted(page.xpath("//table[@class='effects']//td[2]/text()")) == sorted(
        table["sentence"]
    )
    written = methods(analysis)
    for words in (
        "age (a natural cubic spline",
        "weighted by weight",
        "CR2, clustered by respondent",
    ):
        assert words in written.paragraph
    assert own.attrs["notes"][0] in written.paragraph
    assert any(reference.startswith("Benjamini") for reference in written.references)
    effects.choose(analysis.project, Choice(compare="gone"))
    assert "There is no column “gone”" in html_report(analysis)
    assert "regressed" not in methods(analysis).paragraph


def test_the_script_reproduces_the_record_from_the_original_files(project, tmp_path, answers):
    listed = unpacked(record(Analysis(project), "rtm"), tmp_path)
    assert {"figures.html", "methods.txt", "report.html", "tables/rtm-effects.csv"} <= {*listed}
    assert (tmp_path / "files/wave 1/answers.csv").read_bytes() == table_of(answers)
    assert not [name for name in listed if name.endswith((".rtm", ".rtmproject"))]
    assert len((tmp_path / "reproduce.py").read_text("utf-8").splitlines()) < 45
    done = subprocess.run(
        [sys.executable, tmp_path / "reproduce.py"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for name in (name for name in listed if name.startswith("tables/") or name == "methods.txt"):
        assert (tmp_path / "reproduced" / name).read_bytes() == (tmp_path / name).read_bytes(), name
    assert pd.read_csv(tmp_path / "reproduced/tables/rtm-topics.csv")["name"][0] == NAME

    (tmp_path / "files/wave 1/answers.csv").write_bytes(table_of(answers[:-20]))
    with pytest.raises(SystemExit, match="Some tables differ"):
        runpy.run_path(str(tmp_path / "reproduce.py"))


def test_a_record_without_texts_quotes_nothing_and_asks_for_the_files(project, tmp_path, answers):
    listed = unpacked(record(Analysis(project), "rtm", texts=False), tmp_path)
    everything = "".join((tmp_path / name).read_text("utf-8") for name in listed)
    assert not [each for each in answers if len(each.text) > 60 and each.text in everything]
    assert "files/wave 1/answers.csv" in (tmp_path / "README.txt").read_text("utf-8")
    with pytest.raises(SystemExit, match="is missing"):
        runpy.run_path(str(tmp_path / "reproduce.py"))


def test_a_model_that_has_grown_is_taken_as_it_stands(project, tmp_path, answers, capsys):
    more = [rtm.Document(f"more {d.id}", d.text, d.metadata) for d in answers[:20]]
    change = FileChange([File("wave 2.csv", table_of(more))], [], False)
    growth.change_files(project, change, connect(), quietly)
    unpacked(record(Analysis(project), "rtm"), tmp_path)
    assert "cannot be trained again" in " ".join((tmp_path / "README.txt").read_text().split())
    runpy.run_path(str(tmp_path / "reproduce.py"))
    assert "rtm-effects.csv: reproduced" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore::rtm.explore.EffectsWarning")
def test_the_commands_give_the_library_s_effects_and_a_record(tmp_path, answers, capsys):
    (folder := tmp_path / "study").mkdir()
    (folder / "answers.csv").write_bytes(table_of(answers))
    flags = [str(folder), "--model", "lda", "--n-topics", "5", "--text-column", "text"]
    question = ["--compare", "arm", "--control", "age", "--line", "age"]
    main(["effects", *flags, *question, "--json"])
    printed = pd.DataFrame(json.loads(capsys.readouterr().out)["effects"])
    model = rtm.LDA(n_topics=5).fit(rtm.read(folder, text_column="text"))
    own = explore.effects(model, "arm", ["age"], treat_as={"age": "line"})
    assert printed["low"].tolist() == pytest.approx(own["low"].tolist())

    main(["export", *flags, *question, "--to", str(tmp_path / "record.zip")])
    unpacked((tmp_path / "record.zip").read_bytes(), tmp_path / "record")
    runpy.run_path(str(tmp_path / "record" / "reproduce.py"))
    assert "lda-effects.csv: reproduced" in capsys.readouterr().out
    for wrong, message in ([], "--compare COLUMN"), (["--compare", "x"], "no column “x”"):
        with pytest.raises(SystemExit, match=message):
            main(["effects", *flags, *wrong])


def test_an_older_project_keeps_its_paragraph_and_says_how_intervals_are_now_made(tmp_path):
    data = (Path(__file__).parents[1] / "data/formats/2/project.rtmproject").read_bytes()
    written = methods(Analysis(project_file.add_to(Workspace.at(tmp_path), io.BytesIO(data))))
    assert "widened" not in written.paragraph
    assert "Each interval is widened" in written.text


def test_no_other_view_loads_statsmodels():
    modules = "rtm_explorer.features.topics.page, rtm_explorer.exports.section, rtm_explorer.cli"
    program = f"import sys, {modules}; sys.exit('statsmodels' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
