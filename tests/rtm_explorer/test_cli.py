import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import rtm
from rtm_explorer.cli import main
from rtm_explorer.exports.catalogue import TABLES
from rtm_explorer.pipeline import project_file
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage.sheets import to_csv
from sample_corpora import CATALOGUE


@pytest.fixture
def run(capsys):
    def run(*arguments):
        main([str(argument) for argument in arguments])
        return capsys.readouterr().out

    return run


@pytest.fixture
def bulletin(tmp_path):
    path = tmp_path / "bulletin.txt"
    path.write_text(CATALOGUE["bulletin"].load()[0].text)
    return path


def test_read_prints_every_word_of_every_document(run, inputs):
    documents = json.loads(run("read", inputs / "emptied-row.csv", "--json"))["documents"]
    assert [document["tokens"] for document in documents][1] == ["of", "the"]
    assert [document["date"] for document in documents] == ["1900", "1901", "1902"]
    assert documents[2]["text"] == "The navy went to war."


def test_grammar_prints_the_papers_first_figure(run):
    assert run("grammar", "--sample", "abc") == "rule\tcount\tphrase\n1\t3\tab\n2\t2\tabc\n"


@pytest.mark.parametrize("model", ["rtm", "lda"])
def test_topics_are_the_librarys(run, bulletin, model):
    printed = run("topics", bulletin, "--model", model, "--n-topics", 4, "--seed", 3, "--json")
    corpus = rtm.read(bulletin)
    fitted = (
        rtm.RTM(n_topics=4, seed=3).fit(rtm.repair(corpus))
        if model == "rtm"
        else rtm.LDA(n_topics=4, seed=3).fit(corpus)
    )
    assert [topic["words"] for topic in json.loads(printed)["topics"]] == fitted.top_words(10)


def test_segments_cover_the_text(run, bulletin):
    segments = json.loads(run("segment", bulletin, "--n-segments", 3, "--json"))["segments"]
    assert len(segments) == 3
    assert "".join(segment["text"] for segment in segments) == bulletin.read_text()


def test_a_new_process_with_other_threads_gives_the_same_topics(run):
    arguments = ["topics", "--sample", "planted", "--json"]
    elsewhere = subprocess.run(
        [sys.executable, "-m", "rtm_explorer", *arguments],
        env={**os.environ, "RTM_THREADS": "5", "PYTHONHASHSEED": "1"},
        capture_output=True,
        check=True,
    )
    assert elsewhere.stdout.decode() == run(*arguments)
    assert b"Training RTM" in elsewhere.stderr


def test_export_writes_a_projects_table_with_its_edits(run, analyse, tmp_path):
    analysis = analyse("interviews")
    NamedModel(analysis, "rtm").edits.save(0, name="Childhood")
    (tmp_path / "p.rtmproject").write_bytes(project_file.to_bytes(analysis.project))
    run("export", tmp_path / "p.rtmproject", "--table", "rtm-topics", "--to", tmp_path / "t.csv")
    written = (tmp_path / "t.csv").read_bytes()
    assert written == to_csv(TABLES["rtm-topics"](analysis))
    assert pd.read_csv(io.BytesIO(written))["name"][0] == "Childhood"


def test_export_never_overwrites_unasked(run, bulletin):
    before = bulletin.read_text()
    with pytest.raises(SystemExit, match="--overwrite"):
        run("export", bulletin, "--to", bulletin)
    assert bulletin.read_text() == before


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (b"", [], "empty"),
        (bytes(range(256)) * 4, [], "not text|binary"),
        (b"harbour", [], "one word|1 word"),
        (b"harbour wall", ["--min-word-count", "5"], "(?i)fewest uses"),
        (b"harbour wall", ["--n-topics", "0"], "--n-topics cannot be 0"),
        (b"harbour wall", ["--colour"], "unrecognized arguments"),
    ],
)
def test_bad_input_gives_one_line(run, capsys, tmp_path, content, flags, cause):
    (tmp_path / "text.txt").write_bytes(content)
    with pytest.raises(SystemExit, match=cause) as stop:
        run("topics", tmp_path / "text.txt", *flags)
    assert "\n" not in stop.value.code
    assert tuple(capsys.readouterr()) == ("", "")
