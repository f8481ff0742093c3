import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.topics_page import enter, open_view, rows, search
from rtm_explorer.pipeline import steps
from tests.browser.downloads import download, save

VIEWS = ["Topic", "Map", "Trends", "Document", "Search", "Overview"]


def start(app, key):
    text_page.start_sample(app, key)
    app.open("Topics")


def test_every_view_leads_on_and_shows_the_models_own_numbers(app, analyse):
    page, analysis = app.page, analyse("planted")
    model = analysis[steps.RTM]
    largest = int(model.topic_sizes_.argmax())
    start(app, "planted")
    expect(page.locator("article")).to_have_count(6)
    page.locator("article").first.click()
    expect(rows(app, "Words").locator("bdi")).to_have_text(model.top_words(30)[largest])
    app.settle()
    page.get_by_role("slider").press("End")
    expect(rows(app, "Words").locator("bdi")).to_have_text(model.top_words(30, 1.0)[largest])

    app.choose("Divide by", "By edition")
    app.choose("Show from", "inland")
    expect(page.locator("article .source").filter(has_text="inland")).to_have_count(8)
    app.click("More passages")
    expect(page.locator("article")).to_have_count(16)
    source, words = (
        page.locator(f"article {part}").first.inner_text() for part in (".source", "blockquote")
    )
    app.click("Open the document")
    page.reload()
    (text,) = (document.text for document in analysis.corpus.documents if document.id == source)
    expect(page.locator(".view .text")).to_have_text(text)
    expect(page.locator(".focus")).to_have_text(words)

    open_view(app, "Map")
    word = rows(app, "Words").first.locator("bdi").inner_text()
    rows(app, "Words").first.click()
    app.click("Search for it")
    uses = len(analysis.corpus.find(word)[0])
    expect(page.get_by_text(f"{uses:,} uses", exact=True)).to_be_visible()

    open_view(app, "Map")
    app.choose("Map of", "Map of words")
    page.get_by_role("button", name="orbit", exact=True).click()
    expect(rows(app, "Concordance").locator("b").first).to_have_text("orbit", ignore_case=True)

    page.get_by_role("radio", name="Word tree").click()
    branch = page.get_by_role("group", name="Word tree").get_by_role("button").first
    phrase = branch.get_attribute("aria-label")
    branch.click()
    uses = len(analysis.corpus.find(phrase)[0])
    expect(page.locator(".st-key-search-headline")).to_contain_text(f"“{phrase}”: {uses} uses")
    search(app, "orbit")
    page.get_by_role("radio", name="Word links").click()
    inner = page.get_by_role("group", name="Word links").locator(".word.ring-1")
    expect(inner.first).to_have_text(rows(app, "Words nearby").locator("bdi").first.inner_text())

    open_view(app, "Map")
    app.choose("Map of", "Map of groups")
    page.get_by_label("Group map", exact=True).get_by_role("button", name="inland").click()
    expect(page.get_by_text("Best passages in inland")).to_be_visible()

    open_view(app, "Topic")
    chart = page.locator(".st-key-topic-prevalence")
    shares = pd.read_csv(download(chart.locator(".data")))
    chart.get_by_role("img").press("ArrowRight")
    expect(chart.get_by_role("status")).to_contain_text(f"{shares['share'][0]:.1%}")
    chart.get_by_role("img").press("Enter")
    expect(page.get_by_text(f"Best passages in {shares['group'][0]}")).to_be_visible()
    assert "Topic share" in save(page, "Save topic-prevalence as SVG").read_text("utf-8")

    open_view(app, "Trends")
    page.get_by_label("Every topic by group").locator("rect").first.click()
    expect(page.get_by_text("Best passages in coastal")).to_be_visible()


def test_edits_hold_and_are_offered_to_the_other_model(app):
    page = app.page
    start(app, "bulletin")
    search(app, "harbour")
    rows(app, "Its topics").first.click()
    app.settle()
    enter(app, "Topic name", "The harbour")
    enter(app, "Topic note", "Repairs in spring")
    search(app, "football")
    rows(app, "Its topics").first.click()
    page.get_by_text("Hide", exact=True).click()
    app.settle()
    open_view(app, "Overview")
    page.reload()
    expect(page.locator("article")).to_have_count(4)
    expect(page.locator("article").filter(has_text="The harbour")).to_contain_text(
        "Repairs in spring"
    )

    app.choose("Model", "LDA")
    expect(page.locator("article")).to_have_count(5)
    app.click("Use these names")
    expect(page.locator("article")).to_have_count(4)
    expect(page.get_by_role("button", name="The harbour", exact=True)).to_be_visible()

    app.click("Check stability")
    expect(page.locator("article").filter(has_text="Stability")).to_have_count(4)


def test_a_phrase_is_excluded_and_put_back_in_one_step_each(app):
    start(app, "bulletin")
    search(app, "Bus Company")
    expect(rows(app, "Its topics").first).to_be_visible()
    app.click("Exclude and retrain")
    expect(rows(app, "Its topics")).to_have_count(0)
    expect(rows(app, "Concordance")).to_have_count(3)
    app.click("Put back and retrain")
    expect(rows(app, "Its topics").first).to_be_visible()


def test_markup_is_shown_as_typed_in_every_view(app, inputs, tmp_path):
    markup = (inputs / "markup.txt").read_text().splitlines()[0]
    texts = [f"{markup}. The {word} is near the barn. " * 9 for word in ("wheat", "mast") * 2]
    column = {"<b>c</b> ![x](http://127.0.0.1:9/c)": [markup, "2020"] * 2}
    pd.DataFrame({"text": texts, **column}).to_csv(tmp_path / "a.csv", index=False)
    text_page.upload(app, tmp_path / "a.csv")
    app.open("Topics")
    open_view(app, "Topic")
    enter(app, "Topic name", markup)
    expect(app.page.locator("text.tick").filter(has_text=markup[:20])).to_have_count(1)
    for view in VIEWS:
        open_view(app, view)
        expect(app.page.locator("img[src*='127.0.0.1:9/'], .katex")).to_have_count(0)
    expect(app.page.get_by_role("button", name=markup, exact=True)).to_be_visible()
    search(app, markup)
    expect(app.page.locator(".st-key-search-headline")).to_contain_text(markup)
    search(app, f"{markup} nowhere")
    expect(app.page.get_by_text(f"“{markup} nowhere” does not occur")).to_be_visible()


@pytest.mark.parametrize(("key", "query"), [("abc", "ab"), ("japanese", "通勤電車")])
def test_one_short_undated_text_fills_every_view(app, key, query):
    start(app, key)
    for view, part in zip(
        VIEWS, ["blockquote", "circle", "rect", "mark", "button[dir]", "polyline"], strict=True
    ):
        open_view(app, view)
        expect(app.page.locator(f".view {part}").first).to_be_attached()
    search(app, query)
    expect(rows(app, "Concordance").locator("b")).to_have_text([query] * 3)
