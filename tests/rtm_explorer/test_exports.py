import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from lxml import html

import rtm
from rtm.executors import connect
from rtm.explore.estimates import span_shares
from rtm.reading import File
from rtm_explorer import __version__, models
from rtm_explorer.exports import catalogue
from rtm_explorer.exports.methods import methods
from rtm_explorer.exports.report import html_report
from rtm_explorer.features.topics.sparklines import sparklines
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.citations import cite_columns
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage import sheets
from tests.rtm_explorer.test_corrections import Page


def retrained(analysis, changes):
    requests.apply(analysis.project, changes, steps.EVERY_MODEL, connect(None), lambda *_: None)
    return Analysis(analysis.project)


@pytest.fixture
def markup(inputs):
    return (inputs / "markup.txt").read_text().strip()


@pytest.fixture
def hostile(analyse, markup):
    """Markup and formulas as text, id, column name, value, project name, topic name and note."""
    rows = [(f"={i}", f"{markup} wheat barn wheat", markup if i % 2 else "@x") for i in range(4)]
    table = pd.DataFrame(rows, columns=["id", "text", "=<img src=x>"])
    changes = {steps.READING: rtm.ReadSettings(text_column="text", id_column="id")}
    analysis = analyse([File("=a.csv", table.to_csv(index=False).encode())], changes)
    named = NamedModel(analysis, "rtm")
    named.edits.save(named.used[0], name="=1+1 <b>bold</b>", note=markup)
    return analysis


@pytest.mark.parametrize("key", ["abc", "interviews", "japanese", "planted"])
def test_every_table_is_written_whole(analyse, key):
    analysis = analyse(key)
    compute(analysis, [steps.SUBJECTS], connect(None), lambda *_: None)
    for name, table in catalogue.TABLES.items():
        frame = table(analysis)
        assert frame.columns.is_unique, name
        assert pd.read_csv(io.BytesIO(sheets.to_csv(frame))).shape == frame.shape, name


def test_shares_keep_each_documents_metadata_after_an_emptied_row(analyse, inputs):
    analysis = analyse([File("a.csv", (inputs / "emptied-row.csv").read_bytes())])
    table = catalogue.TABLES["lda-shares"](analysis)
    shares = table[[style.label for style in analysis.topic_styles("lda")]].to_numpy()
    assert table["date"][2] == "1902"
    assert np.isnan(shares[1]).all()
    counted = span_shares(analysis[steps.LDA], analysis.corpus.document_starts)[0]
    assert shares[[0, 2]] == pytest.approx(counted[[0, 2]])
    assert "1 document had no words left" in methods(analysis).paragraph


@pytest.mark.parametrize("model_name", models.TOPIC_MODELS)
def test_segments_name_the_topics_of_the_model_that_is_exported(analyse, model_name):
    named = NamedModel(analyse("bulletin"), model_name)
    for topic in named.used:
        named.edits.save(topic, name=f"Named in {model_name}")
    table = catalogue.tables_for(model_name)["segments"](named.analysis)
    assert set(table["topic_name"]) == {f"Named in {model_name}"}


def test_the_workbook_holds_names_as_typed_and_no_formula(hostile, markup):
    book = openpyxl.load_workbook(io.BytesIO(catalogue.workbook(hostile, "rtm")))
    cells = {sheet.title: [cell for row in sheet for cell in row] for sheet in book}
    assert {cell.data_type for sheet in cells.values() for cell in sheet} <= {"s", "n", "b"}
    for title in "Topics", "Topic words", "Document shares", "Prevalence":
        assert any("=1+1 <b>bold</b>" in str(cell.value) for cell in cells[f"{title} (RTM)"])
    assert markup in [cell.value for cell in cells["Topics (RTM)"]]
    assert cells["Methods"][1].value == methods(hostile).paragraph


def test_the_report_shows_text_as_typed_and_refers_to_nothing_outside(hostile, markup):
    page = html.fromstring(html_report(hostile))
    assert not page.xpath("//script | //img | //link | //iframe | //*[@src] | //b[text()='bold']")
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))
    for text in "=1+1 <b>bold</b>", markup, "=<img src=x>":
        assert text in page.text_content()


def test_the_report_leaves_out_hidden_topics_and_if_asked_all_passages(analyse):
    analysis = analyse("planted")
    NamedModel(analysis, "lda").edits.save(2, hidden=True)
    page = html.fromstring(html_report(analysis, "lda"))
    assert sorted(page.xpath("//section/@id")) == [f"topic-{n}" for n in (1, 2, 4, 5, 6)]
    assert len(page.xpath("//section//blockquote[mark]")) == 15
    assert len(page.xpath("//section//polyline")) == 5
    assert not html.fromstring(html_report(analysis, "lda", quotes=False)).xpath("//blockquote")


def test_the_methods_state_what_was_done(analyse):
    text = "The wheat barn holds 12 wheat sacks. All rights reserved. Hello wheat barn. Rare."
    preparation = rtm.Preparation(
        min_word_count=2, excluded_words=("hello",), excluded_phrases=("rights reserved",)
    )
    analysis = analyse(
        [File("a.txt", text.encode()), File("torn.pdf", b"%PDF-1.4")],
        {steps.CORPUS: preparation, steps.RTM: rtm.RTMSettings(n_topics=2, seed=41, beta=0.25)},
    )
    written = methods(analysis)
    for fact in (
        f"1 document of 14 words, with RTM Explorer {__version__}",
        "torn.pdf",
        "made up 2 words",
        "words used fewer than 2 times (3 words), numbers (1 word), “hello” (1 word)",
        "“rights reserved” (2 words)",
        "5 words remained, with a vocabulary of 2",
        "built 1 rule from pairs that occur at least 2 times",
        "with 2 topics",
        "β = 0.25,",
        "seed 41",
        f"{analysis[steps.RTM].n_iter_} iteration",
    ):
        assert fact in written.paragraph
    authors = [reference.split(",")[0] for reference in written.references]
    assert authors == ["Asuncion", "Blei", "Ishihata", "Larsson", "Sievert"]
    assert "Ishihata" not in methods(analysis, "lda").text


def test_the_methods_list_every_setting_and_what_automatic_ones_took(analyse):
    analysis = analyse("bulletin", {steps.RTM: rtm.RTMSettings(seed=2)})
    table = catalogue.TABLES["settings"](analysis).set_index(["step", "name"])
    for step in steps.READING, steps.CORPUS, *steps.EVERY_MODEL:
        assert set(table.loc[step.doing].index) == set(step.settings().model_fields)
    assert set(table["release"]) == {__version__}
    own, start = table.loc[steps.RTM.doing], table.loc["Training LDA, as the starting model"]
    assert own["value"]["n_topics"] == str(analysis[steps.RTM].n_topics_)
    assert own["automatic"][["n_topics", "tolerance", "seed"]].tolist() == [True, True, False]
    assert start["value"][["seed", "tolerance"]].tolist() == ["2", "0.001"]
    assert "the" in table["value"][steps.CORPUS.doing, "stop_words"].split(", ")
    assert "Language: en (automatic)" in methods(analysis).text


def test_the_methods_count_stop_words_for_the_model_that_saw_them(analyse):
    analysis = retrained(analyse("bulletin"), {steps.RTM: {"preset": "paper"}})
    for name, fate in ("rtm", "RTM modelled them too"), ("lda", "were set aside"):
        model, written = analysis[steps.TRAINING[name]], methods(analysis, name).paragraph
        words, vocabulary = round(model.topic_sizes_.sum()), model.modelled_.sum()
        assert f"{fate}. " in written
        assert f"{words:,} words remained, with a vocabulary of {vocabulary:,}." in written
        assert f"<dt>Modelled</dt><dd>{words:,}</dd>" in html_report(analysis, name)


def test_the_methods_count_the_files_that_they_do_not_name(analyse):
    empty = [File(f"{number}.txt", b"") for number in range(3)]
    analysis = analyse([File("a.txt", b"wheat barn wheat"), *empty])
    assert "Left out on reading: 3 files (" in methods(analysis).paragraph


def test_names_with_no_place_are_in_every_export(analyse):
    named = NamedModel(analyse("planted"), "rtm")
    for topic in named.used:
        named.edits.save(topic, name=f"Name {topic}", note=f"Note {topic}")
    analysis = retrained(named.analysis, {steps.RTM: {"n_topics": 2}})
    book = pd.read_excel(io.BytesIO(catalogue.workbook(analysis, "rtm")), None)
    notes = {*book["Unplaced"]["note"], *book["Topics (RTM)"]["note"].dropna()}
    assert notes == {f"Note {topic}" for topic in named.used}
    report = html.fromstring(html_report(analysis)).text_content()
    assert all(note in report for note in notes)
    assert f"What we wrote on {len(book['Unplaced'])} earlier topics has no place" in report


def test_the_methods_count_each_boundary_once(analyse):
    project = analyse("bulletin").project
    page = Page(project)
    page.send("label", 0, text="Harbour")
    page.send("delete", 1)
    page.send("add", to=page.sentences[-2])
    page.send("add", to=page.sentences[1])
    Page(project).send("delete", 1)
    written = methods(Analysis(project)).paragraph
    assert "In 1 document, we placed 1 boundary, removed 1 boundary and labelled" in written


def test_the_report_marks_cut_intervals_labels_citations_and_counts_what_it_omits(analyse):
    subjects = ["wheat barn harvest plough ", "mast sail harbour anchor "]
    years = [1900 + row // 10 for row in range(40)] + [1904] * 3
    table = pd.DataFrame(
        {
            "text": [subjects[row % 10 == 1] * 5 for row in range(43)],
            "year": years,
            **{name: [f"{name}{row % 2}" for row in range(43)] for name in "abcd"},
        }
    )
    table.loc[41, "text"] = subjects[0] * 4 + subjects[1]
    changes = {steps.LDA: rtm.LDASettings(n_topics=2)}
    analysis = analyse([File("a.csv", table.to_csv(index=False).encode())], changes)
    cite_columns(analysis.project, ["d"])
    page = html.fromstring(html_report(analysis, "lda"))
    cuts = [end for line in sparklines(analysis[steps.LDA]) for _, end in line.cuts]
    assert cuts and page.xpath("//div[contains(@class, 'cuts')]/span/@title") == [
        f"To {end}" for end in cuts
    ]
    assert {cite.split(" · ")[-1] for cite in page.xpath("//cite/text()")} <= {"d: d0", "d: d1"}
    assert "That leaves out 1 column: " in page.text_content()
