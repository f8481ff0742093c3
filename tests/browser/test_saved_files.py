import io
import zipfile

import pytest
from playwright.sync_api import expect

import rtm
from benchmarks.driving.text_page import start_sample
from benchmarks.driving.topics_page import open_view, plot
from rtm import explore
from rtm_explorer.exports.figures import figure_files
from rtm_explorer.exports.lesson import VIEWS, lesson
from rtm_explorer.pipeline import steps
from tests.browser.axe import serious_findings
from tests.browser.downloads import save
from tests.browser.figures import check_every_figure, checked_figure
from tests.rtm_explorer.saved_views import MARKUP, SHOWN, lesson_project

pytestmark = pytest.mark.thorough

LOOKS = """element => {
    const all = [...element.shadowRoot.querySelectorAll("*")];
    return element.shadowRoot.innerHTML + all.map((each) => each.scrollTop);
}"""
CONTROLS = "main button:enabled:not(.save *, .play, [aria-pressed=true])"


@pytest.fixture(scope="module")
def analysis(analyse):
    return lesson_project(analyse, 700)


@pytest.fixture
def offline(browser):
    """A dark page. An error, a refused load, or a request for more than a file fails the test."""
    problems = []
    with browser.new_context(color_scheme="dark", viewport={"width": 1100, "height": 700}) as each:
        page = each.new_page()
        page.on("request", lambda r: r.url.startswith(("file:", "blob:")) or problems.append(r.url))
        page.on("console", lambda message: message.type != "error" or problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        yield page
    assert not problems


def press_every_kind_of_control(page):
    """Each must change what is shown, as nothing is there to answer it."""
    pressed, main = set(), page.locator("main")
    describe = "all => all.map((each) => each.ariaLabel ?? (each.className || each.textContent))"
    while fresh := set(kinds := page.locator(CONTROLS).evaluate_all(describe)) - pressed:
        kind, before = max(fresh), main.evaluate(LOOKS)
        page.locator(CONTROLS).nth(len(kinds) - 1 - kinds[::-1].index(kind)).click()
        assert main.evaluate(LOOKS) != before, kind
        pressed.add(kind)


def test_a_lesson_and_a_page_of_figures_work_from_files(analysis, offline, tmp_path):
    zipfile.ZipFile(io.BytesIO(lesson(analysis, [0]))).extractall(tmp_path)
    page, texts = offline, {}
    for view in range(len(VIEWS)):
        page.goto((tmp_path / "index.html").as_uri())
        assert view or not serious_findings(page)
        page.get_by_role("link").nth(view).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(SHOWN)
        page.locator(".save, .tally").first.wait_for()
        for slider in page.get_by_role("slider").all():
            slider.fill("3")
        texts |= check_every_figure(page)
        expect(page.locator("textarea, .field")).to_have_count(0)
        press_every_kind_of_control(page)
        assert not serious_findings(page)
    assert "after step 3" in texts["merges"]
    assert "after word 4" in texts["particles"]
    assert "Position, in words" in texts["changes"]
    assert all(SHOWN in text for text in texts.values())

    slide = tmp_path / "slide.html"
    slide.write_text('<iframe sandbox="allow-scripts" width=960 src="6-changes.html#light">')
    page.goto(slide.as_uri())
    frame = page.frame_locator("iframe")
    expect(frame.locator(".words")).to_contain_text(MARKUP)
    expect(frame.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")

    model = rtm.LDA(n_topics=30, n_starts=1).fit(analysis.corpus)
    names = [f"{MARKUP[:9]} {topic}" for topic in range(30)]
    every = explore.plot_prevalence(model, "position", names=names, topics=range(30))
    every.layout.legend = {}  # Upright, as plotly has it, and too long for the chart.
    figures = {
        "legend": every,
        "heat": explore.plot_transitions(analysis[steps.RTM]),
    }
    (tmp_path / "figures.html").write_text(figure_files("Test", figures)["figures.html"], "utf-8")
    page.goto((tmp_path / "figures.html").as_uri())
    expect(page.locator("figure")).to_have_count(2)
    texts = check_every_figure(page)
    assert all(name in texts["legend"] for name in names)
    assert "100%" in texts["heat"]


def test_the_apps_figures_stand_alone_from_the_dark_theme(visit):
    app = visit(color_scheme="dark")
    page = app.page
    app.open("Text")
    start_sample(app, "planted")
    app.open("Topics")
    open_view(app, "Topic")
    app.choose("Lines", "A line for each edition")
    plot(app, "topic-prevalence")
    texts = check_every_figure(page)
    assert all("wheat" in text for text in texts.values())
    assert all(word in texts["topic-prevalence"] for word in ("coastal", "inland", "Date"))

    open_view(app, "Search")
    assert "commonest words" in checked_figure(page, "words")
    page.get_by_role("button", name="wheat", exact=True).click()
    for shape, name in ("Word tree", "word-tree"), ("Word links", "word-links"):
        app.settle()
        page.get_by_text(shape, exact=True).click()
        assert "“wheat”" in checked_figure(page, name)

    app.open("Grammar")
    assert all("R1" in checked_figure(page, name) for name in ("rule-tree", "rule-graph"))
    app.open("Changes")
    assert "1950 coastal" in save(page, "Offline copy").read_text("utf-8")
    page.get_by_text("All documents", exact=True).click()
    assert "120 documents" in checked_figure(page, "segments")
