import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.hurried import PRESSES_MS, press, type_into
from benchmarks.driving.topics_page import click_pick, enter, open_view, plot, points, rows, search
from rtm._core.wording import percent
from rtm.explore.estimates import sizes
from rtm_explorer.pipeline import steps
from tests.browser.downloads import download, save

VIEWS = ["Topic", "Map", "Trends", "Document", "Search", "Overview"]


def start(app, key):
    text_page.start_sample(app, key)
    app.open("Topics")


def test_every_view_leads_on_and_shows_the_models_own_numbers(app, analyse):
    page, analysis = app.page, analyse("planted")
    model = analysis[steps.RTM]
    largest = int(sizes(model).argmax())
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
    click_pick(app, "word-map", ["orbit"])
    expect(rows(app, "Concordance").locator("b").first).to_have_text("orbit", ignore_case=True)

    open_view(app, "Map")
    app.choose("Map of", "Map of documents")
    dot = max(points(app, "document-map"), key=lambda point: point["x"])["pick"]
    click_pick(app, "document-map", dot)
    expect(page.locator(".view .text")).to_have_text(analysis.corpus.documents[dot[0]].text)

    open_view(app, "Map")
    app.choose("Map of", "Map of groups")
    [inland] = (point["pick"] for point in points(app, "group-map") if point["pick"][0] == 1)
    click_pick(app, "group-map", inland)
    expect(page.get_by_text("Best passages in inland")).to_be_visible()
    click_pick(app, "prevalence", ["group", 0, 4])
    expect(page.get_by_text("Best passages in coastal")).to_be_visible()
    expect(plot(app, "prevalence").locator(".shapelayer path")).to_have_count(1)
    assert app.chosen("Topic").startswith("5 · ")

    open_view(app, "Topic")
    chart = page.locator(".st-key-topic-prevalence")
    shares = pd.read_csv(download(chart.locator(".data")))
    assert shares["topic"].tolist() == [5, 5]
    assert list(shares.columns[-3:]) == ["share", "low (95%)", "high (95%)"]
    plot(app, "topic-prevalence")
    chart.get_by_role("application").press("ArrowRight")
    expect(chart.get_by_role("status")).to_contain_text(percent(shares["share"][0]))
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"Best passages in {shares['group'][0]}")).to_be_visible()
    app.settle()
    click_pick(app, "topic-prevalence", ["group", 0, 4])
    expect(page.get_by_role("heading", name="Best passages", exact=True)).to_be_visible()
    plot(app, "topic-prevalence")
    saved = save(page, "Save topic-prevalence as SVG").read_text("utf-8")
    assert "Topic share" in saved
    assert "95% intervals" in saved
    assert save(page, "Save topic-prevalence as PNG").read_bytes().startswith(b"\x89PNG")


def test_back_retraces_every_step_and_the_search_box_needs_no_enter(visit):
    app = visit(has_touch=True)
    page = app.page
    box, back = page.get_by_role("textbox", name="Search"), page.get_by_role("button", name="Back")
    headline = page.locator(".st-key-search-headline")

    def expect_view(name):
        expect(page.get_by_role("radio", name=name, exact=True)).to_be_checked()
        app.settle()

    start(app, "planted")
    back.click()
    expect(page.get_by_role("heading", name="Text", exact=True, level=1)).to_be_visible()
    app.settle()
    app.open("Topics")
    open_view(app, "Map")
    [circle] = (point for point in points(app, "topic-map") if point["pick"] == [2])
    plot(app, "topic-map").tap(position={"x": circle["x"], "y": circle["y"]})
    app.settle()
    type_into(box, "orbit")
    expect(headline).to_contain_text("orbit")
    app.settle()
    app.choose("Divide by", "By edition")
    app.choose("Compare with", "wheat")
    page.keyboard.press("Escape")
    app.choose("Show from", "inland")
    rows(app, "Its topics").first.click()
    expect_view("Topic")
    app.choose("Divide by", "By date")

    page.go_back()
    expect_view("Search")
    expect(box).to_have_value("orbit")
    expect(plot(app, "word-use").locator(".legendtext")).to_have_text(["orbit", "wheat"])
    assert app.chosen("Show from").startswith("inland")
    page.reload()
    expect_view("Search")
    back.click()
    expect_view("Map")
    assert app.chosen("Topic").startswith("3 · ")
    app.open("Train")
    page.go_back()
    expect_view("Map")
    page.go_back()
    expect_view("Overview")
    page.go_forward()
    expect_view("Map")

    for word, milliseconds in zip(["mast", "wheat"], PRESSES_MS, strict=True):
        type_into(box, word)
        press(page.get_by_role("radio", name="Search", exact=True), milliseconds)
        expect(headline).to_contain_text(word)
        app.settle()
        open_view(app, "Overview")

    for _ in range(4):  # Quicker than the page can answer.
        page.evaluate("history.back()")
        page.wait_for_timeout(100)
    expect_view("Map")
    page.go_forward()
    expect(headline).to_contain_text("mast")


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
    app.settle()
    hidden = app.chosen("Topic")
    page.get_by_text("Hide", exact=True).click()
    app.settle()
    for view, chart in ("Trends", "prevalence"), ("Map", "topic-map"):
        open_view(app, view)
        assert len({point["pick"][-1] for point in points(app, chart)}) == 4
        assert hidden not in plot(app, chart).evaluate("(plot) => JSON.stringify(plot.data)")
        assert hidden not in app.chosen("Topic")
        expect(page.get_by_text("Left out: 1 hidden topic.")).to_be_visible()
    open_view(app, "Overview")
    page.reload()
    expect(page.locator("article")).to_have_count(4)
    expect(page.locator("article").filter(has_text="The harbour")).to_contain_text(
        "Repairs in spring"
    )

    app.choose("Model", "LDA")
    expect(page.locator("article")).to_have_count(5)
    app.click("Use the names from RTM")
    expect(page.locator("article")).to_have_count(4)
    expect(page.get_by_role("button", name="The harbour", exact=True)).to_be_visible()

    app.click("Check stability")
    expect(page.locator("article").filter(has_text="Stability")).to_have_count(4)


def test_markup_is_shown_as_typed_in_every_view(app, inputs, tmp_path):
    markup = (inputs / "markup.txt").read_text().splitlines()[0]
    texts = [f"{markup}. The {word} is near the barn. " * 9 for word in ("wheat", "mast") * 2]
    column = {"<b>c</b> ![x](http://127.0.0.1:9/c)": [markup, "2020"] * 2}
    pd.DataFrame({"text": texts, **column}).to_csv(tmp_path / "a.csv", index=False)
    text_page.upload(app, tmp_path / "a.csv")
    app.open("Topics")
    open_view(app, "Topic")
    enter(app, "Topic name", markup)
    expect(app.page.locator(".xtick").filter(has_text=markup[:20])).to_have_count(1)
    expect(app.page.locator(".legendtext")).to_contain_text(markup[:20])
    for view in VIEWS:
        open_view(app, view)
        expect(app.page.locator("img[src*='127.0.0.1:9/'], .katex")).to_have_count(0)
    expect(app.page.get_by_role("button", name=markup, exact=True)).to_be_visible()
    search(app, markup)
    expect(app.page.locator(".st-key-search-headline")).to_contain_text(markup)
    search(app, f"{markup} nowhere")
    notice = app.page.get_by_text("does not occur").first
    expect(notice).to_contain_text(f"“{markup} nowhere”"[:60])


@pytest.mark.parametrize(("key", "query"), [("abc", "ab"), ("japanese", "通勤電車")])
def test_one_short_undated_text_fills_every_view(app, key, query):
    start(app, key)
    parts = [
        ".view blockquote",
        ".point",
        ".hm",
        ".view mark",
        ".view button[dir]",
        ".view polyline",
    ]
    for view, part in zip(VIEWS, parts, strict=True):
        open_view(app, view)
        expect(app.page.locator(part).first).to_be_attached()
    search(app, query)
    expect(rows(app, "Concordance").locator("b")).to_have_text([query] * 3)
