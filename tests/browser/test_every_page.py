"""Whole walks through the app."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving.text_page import open_tab, paste, start_sample, upload
from benchmarks.driving.topics_page import enter, open_view
from sample_corpora import CATALOGUE
from tests.browser.axe import serious_findings

VIEWS = {
    "Text": ["Documents", "Preparation"],
    "Train": ["Watch training"],
    "Topics": ["Topic", "Map", "Document", "Search"],
    "Changes": ["All documents"],
    "Codes": ["Codebook"],
}


def expect_on_each_page(app, shown, check=lambda title: None):
    for title, text in shown.items():
        app.open(title)
        expect(app.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        expect(app.page.get_by_role("alert")).to_have_count(0)
        check(title)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_one_button_fills_every_page_for_the_addresses(visit, theme):
    app = visit(color_scheme=theme)
    start_sample(app, "sotu")
    expect_on_each_page(
        app,
        {
            "Text": "1790–",
            "Grammar": "Step 0 of",
            "Train": "40 topics",
            "Topics": "health care",
            "Trees": "Why this topic?",
            "Particles": "Effective particles",
            "Changes": "oil, energy",
            "Project": "We analysed 237 documents",
        },
    )


def test_one_button_fills_every_page_for_one_pasted_page_and_axe_finds_nothing_serious(app):
    page, found = app.page, []

    def check(title):
        found.extend(f"{title}. {finding}" for finding in serious_findings(page))
        for view in VIEWS.get(title, []):
            role = "tab" if title in ("Text", "Train") else "radio"
            page.get_by_role(role, name=view, exact=True).click()
            app.settle()
            found.extend(f"{title}, {view}. {finding}" for finding in serious_findings(page))

    paste(app, CATALOGUE["bulletin"].load()[0].text)
    pages = ["Grammar", "Train", "Topics", "Trees", "Particles", "Changes"]
    shown = dict.fromkeys([*pages, "Codes"], "harbour")
    expect_on_each_page(app, {"Text": "Words read", **shown, "Project": "1 document"}, check)
    assert not found, "\n".join(found)


def test_markup_stays_text_everywhere(app, inputs, tmp_path):
    """As text, file name, column name, metadata, document name and topic name."""
    markup = (inputs / "markup.txt").read_text()
    line = markup.splitlines()[0]
    file_name = f"{line.replace('/', '_')}.csv"  # No file's name can hold a slash.
    rows = [
        {"id": f"{line} {n}", "text": f"{markup}The {word} is near the barn. " * 9, line: markup}
        for n, word in enumerate(["wheat", "mast", "wheat", "mast"])
    ]
    pd.DataFrame(rows).to_csv(tmp_path / file_name, index=False)
    upload(app, tmp_path / file_name)

    def expect_no_markup(page):
        parsed = page.locator("img[src*='x.png'], a[href*='x.png'], .katex, strong:text-is('init')")
        expect(parsed).to_have_count(0)
        expect(page.locator("b:text-is('bold'), tspan:text-is('bold')[style*=bold]")).to_have_count(
            0
        )
        expect(page.get_by_text("😄")).to_have_count(0)

    def expect_as_typed(text=line):
        expect(app.page.get_by_text(text).first).to_be_attached()
        expect_no_markup(app.page)

    expect_as_typed(file_name)
    for tab in ["Documents", "Files and columns", "Preparation"]:
        open_tab(app, tab)
        expect_as_typed()
    app.open("Topics")
    open_view(app, "Topic")
    enter(app, "Topic name", line)
    open_view(app, "Overview")
    expect_as_typed()
    for title in ["Grammar", "Train", "Trees", "Particles", "Changes"]:
        app.open(title)
        expect_as_typed("bold" if title == "Train" else line)
    app.open("Project")
    expect(app.page.get_by_role("textbox", name="Project name")).to_have_value(file_name)
    expect_no_markup(app.page)

    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="HTML report").click()
    report = app.context.new_page()
    report.set_content(download.value.path().read_text("utf-8"))
    expect(report.get_by_role("heading").filter(has_text=line).first).to_be_visible()
    expect_no_markup(report)


def test_keys_drive_a_player_after_a_click_and_a_control_after_tab(app):
    start_sample(app, "slides")
    app.open("Particles")
    page, keys = app.page, app.page.keyboard
    position, play = page.locator(".player output"), page.locator(".player .play")
    twenty = page.get_by_role("radio", name="20", exact=True)
    page.locator(".flow .word").nth(10).click()

    twenty.click()
    app.settle()
    keys.press("ArrowRight")
    expect(position).to_have_text("Letter 12 of 100")
    expect(twenty).to_be_checked()

    speed = page.get_by_role("combobox", name="Speed")
    speed.click()
    keys.press("Escape")
    keys.press("ArrowLeft")
    expect(position).to_have_text("Letter 11 of 100")
    expect(speed).to_have_value("1")

    page.get_by_role("button", name="Step back").click()
    keys.press("Space")
    expect(play).to_have_text("Pause")
    keys.press("Space")
    expect(play).to_have_text("Play")

    page.locator(".flow .word").nth(10).click()
    page.get_by_role("button", name="Step forward").click()
    keys.press("Shift+Tab")
    keys.press("Space")
    expect(position).to_have_text("Letter 11 of 100")
    expect(play).to_have_text("Play")
