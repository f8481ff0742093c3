"""Search, the reader and quotations, on the Topics page."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.topics_page import open_view, rows, search
from tests.browser.downloads import download

TALK = """Interviewer: What did America's otters cost? 😀 Be honest.
Ann: About 50% of the grant. America pays for the otters, and the river too.
Interviewer: And the herons?
Ann: The herons eat for free. Otters swim in the river."""

# Selects from the start of one string of the reader to the end of another, or on past the page.
SELECT = """(text, [first, last]) => {
    const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const point = (offset) => {
        for (const node of nodes) {
            if (offset <= node.length) return [node, offset];
            offset -= node.length;
        }
    };
    const whole = text.textContent, footer = text.parentNode.querySelector("footer");
    const end = last ? point(whole.indexOf(last) + last.length) : [footer, 2];
    getSelection().setBaseAndExtent(...point(whole.indexOf(first)), ...end);
}"""


@pytest.fixture
def app(visit):
    app = visit(permissions=["clipboard-read", "clipboard-write"])
    errors = []
    app.page.on("console", lambda said: said.type == "error" and errors.append(said.text))
    yield app
    assert not [error for error in errors if "attribute" in error]


def copied(app):
    app.page.get_by_role("button", name="Copy quotation").first.click()
    expect(app.page.get_by_role("button", name="Copied")).to_be_visible()
    return app.page.evaluate("navigator.clipboard.readText()")


def compare_with(app, query):
    box = app.page.get_by_role("combobox", name="Compare with")
    box.fill(query)
    app.page.get_by_role("option", name=query).click()
    app.page.keyboard.press("Escape")
    app.settle()


def test_searching_comparing_and_excluding(app, analyse):
    page, corpus = app.page, analyse("bulletin").corpus
    headline = page.locator(".st-key-search-headline")
    text_page.start_sample(app, "bulletin")
    app.open("Topics")
    search(app, "“harb*” OR bus company")
    uses = len(corpus.find("harbour")[0]) + 3
    expect(rows(app, "Concordance")).to_have_count(uses)

    compare_with(app, "*")
    expect(page.get_by_text("“*” is not drawn.")).to_be_visible()
    page.get_by_role("combobox", name="Compare with").fill("school")
    page.keyboard.press("Tab")  # No Enter.
    app.settle()
    rows(app, "Concordance").first.click()
    app.settle()
    app.click("Back")
    page.reload()
    rates = pd.read_csv(download(page.locator(".st-key-word-use .data")))
    assert rates.groupby("search", sort=False)["uses"].sum().tolist() == [
        uses,
        len(corpus.find("school")[0]),
    ]

    search(app, "harbour")
    page.get_by_role("radio", name="Word tree").click()
    branch = page.get_by_role("group", name="Word tree").get_by_role("button").first
    phrase = branch.get_attribute("aria-label")
    branch.click()
    expect(headline).to_contain_text(f"“{phrase}”: {len(corpus.find(phrase)[0])} use")
    search(app, "harbour")
    page.get_by_role("radio", name="Word links").click()
    inner = page.get_by_role("group", name="Word links").locator(".word.ring-1")
    expect(inner.first).to_have_text(rows(app, "Words nearby").locator("bdi").first.inner_text())
    page.get_by_role("radio", name="Lines").click()

    search(app, "Bus Company OR harbour")
    expect(rows(app, "Its topics").first).to_be_visible()
    app.click("Exclude and retrain")
    expect(rows(app, "Its topics")).to_have_count(0)
    expect(rows(app, "Concordance")).to_have_count(uses)
    app.click("Put back and retrain")
    expect(rows(app, "Its topics").first).to_be_visible()


def test_quotations_name_their_speakers_and_mark_their_cuts(app, tmp_path):
    page = app.page
    (tmp_path / "talk.txt").write_text(TALK, "utf-8")
    text_page.upload(app, tmp_path / "talk.txt")
    app.open("Topics")
    search(app, "america")
    expect(page.get_by_text("Not counted: “America's” (1 use).")).to_be_visible()
    app.click("Count these too")
    expect(rows(app, "Concordance")).to_have_count(2)

    search(app, "%")
    rows(app, "Concordance").first.click()
    text, source = page.locator(".view .text"), "talk.txt"
    expect(text).to_have_text(TALK)
    assert copied(app) == f"“About 50% of the grant.” ({source}, speaker: Ann)"
    for ends, expected in [
        (["pays", "the otters"], f"“…pays for the otters…” ({source}, speaker: Ann)"),
        (["Be honest", "honest."], f"“Be honest.” ({source}, speaker: Interviewer)"),
        (
            ["the river too", None],
            "Ann: “…the river too.”\nInterviewer: “And the herons?”\n"
            f"Ann: “The herons eat for free. Otters swim in the river.”\n({source})",
        ),
    ]:
        text.evaluate(SELECT, ends)
        assert copied(app) == expected

    page.evaluate("getSelection().empty()")
    box = text.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + box["height"] - 25)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 150, box["y"] + box["height"] + 150, steps=3)
    page.mouse.up()
    last = "The herons eat for free. Otters swim in the river."
    assert copied(app) == f"“{last}” ({source}, speaker: Ann)"


def test_quotations_cite_the_chosen_columns(app, tmp_path):
    page = app.page
    table = {"text": [TALK, TALK.replace("otters", "voles")], "parent": "yes", "carer": "yes"}
    pd.DataFrame(table).to_csv(tmp_path / "talks.csv", index=False)
    text_page.upload(app, tmp_path / "talks.csv")
    app.open("Topics")
    open_view(app, "Topic")
    assert ", parent: yes, carer: yes" in copied(app)
    page.get_by_role("button", name="Cite").click()
    page.get_by_role("button", name="Remove parent").click()
    app.settle()
    page.reload()
    quotations = pd.read_csv(download(page.locator(".st-key-best-passages-data button")))
    assert (
        quotations["quotation"].str.contains(r"” \([^:]+, carer: yes(?:, speaker: \w+)?\)$").all()
    )
    open_view(app, "Document")
    assert "parent" not in copied(app)
