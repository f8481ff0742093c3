import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving.hurried import PRESSES_MS, field, type_and_press, type_into
from benchmarks.driving.text_page import open_tab, start_sample, upload
from benchmarks.driving.topics_page import plot
from rtm import explore
from rtm.grammar.forest import Forest
from rtm.trees import tree_posterior
from rtm_explorer.features.trees.tables import ambiguous_words
from rtm_explorer.pipeline import steps
from tests.browser.downloads import download, save


def open_trees(app, sample):
    start_sample(app, sample)
    app.open("Trees")
    expect(app.page.locator(".why table")).to_be_visible()
    return app.page


def roots_of(model, passage):
    return model.grammar_.symbols[slice(*model.grammar_.passage_starts[passage : passage + 2])]


def trees_of(model, passage):
    return [model.tree(r, passage) for r in roots_of(model, passage) if model.modelled_symbols_[r]]


def expect_topics(page, topics):
    expect(page.locator(".node text:not(.theta)")).to_have_text([str(k + 1) for k in topics])


def find(page, phrase):
    page.get_by_placeholder("Find a word or phrase").fill(phrase)
    page.get_by_placeholder("Find a word or phrase").press("Enter")


def why_table(page):
    """Topic indices, the factors, and the probabilities as written."""
    rows = page.locator(".why tbody").evaluate_all(
        "all => all.map(r => [r.dataset.topic, ...[...r.rows[1].cells].map(c => c.innerText)])"
    )
    digits = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
    factors = [[float(x.replace("×10⁻", "e-").translate(digits)) for x in r[1:-1]] for r in rows]
    return [int(r[0]) - 1 for r in rows], np.array(factors), [r[-1].strip() for r in rows]


def test_nodes_and_lda_show_the_librarys_topics(app, analyse):
    analysis = analyse("sotu")
    model, lda, corpus = analysis[steps.RTM], analysis[steps.LDA], analysis.corpus
    page = open_trees(app, "sotu")
    page.get_by_role("button", name="Next passage").click()
    second = corpus.document_passages[analysis.sample.first_shown] + 1
    first, stop = corpus.passage_starts[second : second + 2]
    expect(page.locator(".forest .word")).to_have_text(
        [corpus.wording(token, token) for token in range(first, stop)]
    )
    trees = trees_of(model, second)
    probabilities = np.concatenate([tree.probabilities for tree in trees])
    expect_topics(page, probabilities.argmax(axis=1))
    arcs = page.locator(".node").evaluate_all(
        "all => all.map(n => n.querySelector('.ring:not(.rest)').getAttribute('stroke-dasharray'))"
    )
    lengths = [float(arc.split()[2]) for arc in arcs]
    np.testing.assert_allclose(lengths, probabilities.max(axis=1), atol=0.016)
    page.get_by_role("button", name="Best joint").click()
    expect_topics(page, np.concatenate([tree.best_topics for tree in trees]))

    by_lda = lda.token_topics(first, stop)
    expected = by_lda[by_lda.any(axis=1)].argmax(axis=1)
    expect(page.locator(".lda .number")).to_have_text([str(topic + 1) for topic in expected])
    page.get_by_role("button", name="LDA", exact=True).click()
    expect(page.locator(".lda")).to_have_count(0)

    app.choose("Document", corpus.documents[200].id)
    trees = trees_of(model, corpus.document_passages[200])
    expect_topics(page, np.concatenate([tree.best_topics for tree in trees]))


def test_the_tables_of_grammar_and_trees_download(app, analyse):
    model = analyse("tale")[steps.RTM]
    page = open_trees(app, "tale")
    open_tab(app, "Transitions")
    table = pd.read_csv(download(page.locator(".st-key-transitions-data button")))
    np.testing.assert_allclose(table.iloc[:, 2:], np.vstack((model.left_, model.right_)), atol=1e-6)
    app.open("Grammar")
    assert pd.read_csv(save(page, "All rules"))["count"].tolist() == model.grammar_.counts.tolist()
    assert len(pd.read_csv(save(page, "Uses of R"))) > 1


def test_why_this_topic_gives_the_models_numbers(app, analyse):
    model = analyse("sotu")[steps.RTM]
    corpus, grammar = model.corpus_, model.grammar_
    page = open_trees(app, "sotu")
    sentence = "civil rights"
    page.get_by_placeholder("Or type your own sentence").fill(sentence)
    page.get_by_placeholder("Or type your own sentence").press("Enter")
    expect(page.locator(".forest .word")).to_have_text(sentence.split())
    theta, symbol = model.transform([sentence])[0], grammar.labels.index(sentence)
    tree = tree_posterior(grammar, symbol, theta, model.emissions_, model.left_, model.right_)
    civil, rights = model.emissions_[:, grammar.expand(symbol)].T
    beside = model.right_ @ rights
    inside, above = model.left_ @ (civil * beside), theta @ model.left_
    from_sibling = (above * civil) @ model.right_
    columns = [
        [theta, inside / inside.max()],
        [above, beside / beside.max(), civil],
        [from_sibling / from_sibling.sum(), rights],
    ]
    page.locator(".node").first.click()
    page.mouse.move(0, 0)
    for node, name in enumerate([sentence, "civil", "rights"]):
        expect(page.locator(".why .subject bdi")).to_have_text(name)
        topics, factors, shown = why_table(page)
        np.testing.assert_allclose(factors, np.array(columns[node]).T[topics], rtol=0.051)
        assert topics[0] == tree.probabilities[node].argmax()
        assert abs(int(shown[0].strip(">%")) - 100 * tree.probabilities[node].max()) <= 1
        page.keyboard.press("ArrowRight")
    sibling, own = tree.probabilities[1:].argmax(axis=1)
    transition = float(page.locator(".origin b").inner_text())
    assert transition == pytest.approx(model.right_[sibling, own], rel=0.051)

    app.click("Back to the text")
    find(page, "health care")
    firsts, _ = corpus.find("health care")
    expect(page.get_by_text(f"1 of {len(firsts)}", exact=True)).to_be_visible()
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_text(f"2 of {len(firsts)}", exact=True)).to_be_visible()
    expect(page.locator(".token.chosen .word").first).to_be_in_viewport()


def test_a_right_child_hangs_from_its_left_sibling_in_the_graphical_model(app, analyse):
    model = analyse("abc")[steps.RTM]
    forest = Forest(model.grammar_, roots_of(model, 0))
    page = open_trees(app, "abc")

    def sources():
        given = page.locator(".edge[data-to]").evaluate_all("all => all.map(e => e.dataset.from)")
        return [int(source or -1) for source in given]

    assert sources() == [-1, 0, 1, 1, 0, -1, 5, 5, -1, 8, 9, 9, 8]
    page.get_by_role("button", name="Graphical model").click()
    assert sources() == [-1, 0, 1, 2, 1, -1, 5, 6, -1, 8, 9, 10, 9] == forest.sources()[0].tolist()
    expect(page.locator(".theta")).to_have_count(3)
    assert "θ" in ElementTree.parse(save(page, "Save trees as SVG")).getroot().itertext()
    app.click("Formula")
    expect(page.locator(".katex-display")).to_have_count(4)


def test_words_that_change_topic_and_the_transitions(visit, analyse):
    model = analyse("sotu")[steps.RTM]
    every = ambiguous_words(model)
    table = every[every["word"].isin(every["word"].unique()[:30])].groupby("word").head(4)
    app = visit(color_scheme="dark")
    page = open_trees(app, "sotu")
    cards = page.locator(".st-key-trees-words")
    expect(cards.locator(".word")).to_have_text(table["word"].unique().tolist())
    expect(cards.locator(".topic")).to_have_text(table["topic"].astype(str).tolist())
    expect(page.get_by_text(f"the first 30 of {every['word'].nunique():,} words")).to_be_visible()
    cards.get_by_role("button").nth(1).click()
    page.mouse.move(0, 0)  # A node that scrolls under the pointer would explain itself.
    expect(page.locator(".why .subject bdi")).to_have_text(table["word"][1], ignore_case=True)
    expect(page.locator(".node.chosen")).to_be_in_viewport()

    open_tab(app, "Transitions")
    for side, matrix in (("left", model.left_), ("right", model.right_)):
        shades = plot(app, f"{side}-transitions").evaluate("plot => plot.data[0].z")
        np.testing.assert_allclose(shades, np.sqrt(matrix), atol=0.001)


def test_boxes_need_no_enter_and_a_hidden_topic_is_nowhere_named(app, analyse):
    corpus = analyse("bulletin").corpus
    page = open_trees(app, "bulletin")
    for query, milliseconds in zip(["harb* OR bus company", "school"], PRESSES_MS, strict=True):
        uses = len(explore.search(corpus, query))
        type_and_press(page, {"Find a word or phrase": query}, "Next", milliseconds)
        expect(page.get_by_text(re.compile(f"^[12] of {uses}$"))).to_be_visible()
    type_into(field(page, "Find a word or phrase"), "zebra")
    expect(page.get_by_text("“zebra” does not occur.")).to_be_visible()
    type_into(field(page, "Or type your own sentence"), "the harbour")
    expect(page.locator(".forest .word")).to_have_text(["the", "harbour"])
    page.keyboard.type(" master")
    expect(page.locator(".forest .word")).to_have_text(["the", "harbour", "master"])

    name = page.locator(".why tbody bdi").first.inner_text()
    app.open("Topics")
    page.locator("article").filter(has_text=name).click()
    page.get_by_text("Hide", exact=True).click()
    app.settle()
    app.open("Trees")
    expect(page.locator(".why tbody bdi").first).to_have_text("a hidden topic")
    expect(page.locator(".key .name").filter(has_text=name[:10])).to_have_count(0)
    open_tab(app, "Transitions")
    expect(page.get_by_text("Not drawn: 1 hidden topic.")).to_be_visible()
    ticks = plot(app, "left-transitions").evaluate("plot => plot.layout.xaxis.ticktext")
    assert ticks[0].startswith(("1<", "2<"))
    assert name not in plot(app, "left-transitions").evaluate("plot => JSON.stringify(plot.data)")


@pytest.mark.parametrize(("sample", "direction"), [("japanese", 1), ("arabic", -1)])
def test_other_scripts_keep_their_words_and_direction(app, analyse, sample, direction):
    corpus = analyse(sample).corpus
    words = open_trees(app, sample).locator(".forest .word")
    expect(words).to_have_text([corpus.wording(t, t) for t in range(corpus.passage_starts[1])])
    assert (direction * np.diff([words.nth(t).bounding_box()["x"] for t in range(3)]) > 0).all()


def test_finding_one_of_many_documents(app, tmp_path):
    rows = [
        f"note-{n},otters juggle pebbles {'heron' if n == 700 else 'beaver'}" for n in range(800)
    ]
    path = tmp_path / "notes.csv"
    path.write_text("\n".join(["id,text", *rows]))
    upload(app, path)
    app.open("Trees")
    app.page.locator(".st-key-document-finder button:visible").click()
    app.page.get_by_role("textbox", name="Find a document").fill("NOTE-700")
    app.page.get_by_role("textbox", name="Find a document").press("Enter")
    expect(app.page.locator(".forest .word").last).to_have_text("heron")
