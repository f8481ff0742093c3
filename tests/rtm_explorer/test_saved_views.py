import io
import json
import zipfile

import lxml.html
import pytest

import filters
from rtm_explorer.cli import main
from rtm_explorer.exports.lesson import VIEWS, lesson
from rtm_explorer.features.grammar import saved as grammar
from rtm_explorer.features.grammar.on_the_spot import grammar_of
from rtm_explorer.features.particles import saved as particles
from rtm_explorer.features.particles.payload import replay_view
from rtm_explorer.features.particles.replay import PLAIN, replay, stretch_of
from rtm_explorer.kit.view_file import as_html
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from tests.rtm_explorer.saved_views import MARKUP, SECRET, SHOWN, lesson_project, payload_of
from tests.rtm_explorer.test_corrections import Page


@pytest.fixture(scope="module")
def analysis(analyse):
    analysis = lesson_project(analyse)
    for name in "rtm", "lda":
        edits = analysis.topic_edits(name)
        for topic in range(len(edits.styles)):
            edits.save(topic, name=f"{MARKUP} <{name}{topic}>", note="A private thought")
    Page(analysis.project).send("label", 0, text="My label")
    Page(analysis.project).send("note", 0, text="A private thought")
    return Analysis(analysis.project)


@pytest.fixture(scope="module")
def files(analysis):
    with zipfile.ZipFile(io.BytesIO(lesson(analysis, [0]))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_the_index_links_to_every_view(files):
    links = lxml.html.fromstring(files["index.html"]).xpath("//a")
    assert ["index.html", *(link.get("href") for link in links)] == list(files)
    assert [SHOWN in link.text_content() for link in links] == [True] * len(VIEWS)


def test_no_file_holds_a_note_another_document_or_a_path(analysis, files, workspace_folder):
    private = ["private thought", analysis.project.id, str(workspace_folder), "z.txt", "quokka"]
    assert SECRET in analysis.corpus.documents[1].text
    for html in files.values():
        assert not [secret for secret in private if secret in html]
    assert payload_of(files["6-changes.html"])["segments"][0]["label"] == "My label"


def test_only_the_words_and_topics_on_show_are_named(files):
    data = payload_of(files["5-particles.html"])
    listed = {word for model in data["next"].values() for row in model["words"] for word in row}
    shown = listed | {*data["words"], *(tracked["word"] for tracked in data["tracked"])}
    assert {index for index, word in enumerate(data["vocabulary"]) if word} == shown
    assert len(shown) < len(data["vocabulary"])

    data = payload_of(files["4-trees.html"])
    by_lda = {likeliest[0] for likeliest in data["lda"] if likeliest}
    assert {topic for topic, style in enumerate(data["ldaStyles"]) if style} == by_lda
    assert None in data["ldaStyles"]


def test_markup_stays_text(files):
    for name, html in files.items():
        page = lxml.html.fromstring(html)
        assert not page.xpath("//img | //h1/* | //b/*")
        assert len(page.xpath("//script")) == (0 if name == "index.html" else 3)
    assert json.dumps(MARKUP)[1:-1] in json.dumps(payload_of(files["6-changes.html"])["styles"])


def test_a_page_of_text_stays_under_two_megabytes(analysis, files):
    corpus = analysis.corpus
    by_letter = grammar.saved_view(grammar_of(corpus.documents[:1], "characters"))
    assert len(by_letter.data["steps"]) == by_letter.data["nRules"] > 120
    stretch = stretch_of(corpus, analysis[steps.TRAINING["dm"]], PLAIN, 0, 0)
    most = filters.FilterSettings(n_particles=1000, resample_below=1)
    swarm = particles.saved_view(replay_view(replay(stretch, most, False), None), PLAIN, 0, 1)
    assert (
        max(len(html.encode()) for html in [*files.values(), *map(as_html, [by_letter, swarm])])
        < 2e6
    )


def test_the_command_writes_one_view_and_names_what_it_cannot_do(tmp_path):
    command = ["lesson", "--sample", "abc", "--to", str(tmp_path / "view.html")]
    with pytest.raises(SystemExit, match="for one --view"):
        main(command)
    with pytest.raises(SystemExit, match="No document is named “x”"):
        main([*command, "--view", "grammar", "--document", "x"])
    main([*command, "--view", "grammar"])
    data = payload_of((tmp_path / "view.html").read_text("utf-8"))
    assert len(data["steps"]) == data["nRules"] > 0
