"""What most people do, in a second browser and in a narrow window."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving.text_page import choose_source, open_tab, press_analyse
from benchmarks.driving.topics_page import open_view
from sample_corpora import CATALOGUE
from tests.browser.layout import layout_faults

TABLET = {"viewport": {"width": 820, "height": 1180}, "permissions": ["clipboard-write"]}


def paste_from_clipboard(app, text):
    choose_source(app, "Paste text")
    app.page.get_by_role("textbox", name="Your text").click()
    app.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    app.page.keyboard.press("ControlOrMeta+v")


def type_in(app, label, text):
    app.page.get_by_role("textbox", name=label, exact=True).click()
    app.page.keyboard.type(text)


def table(app, name, folder):
    """Watches the folder, since Playwright does not announce these downloads in Firefox."""
    before = set(folder.iterdir())
    app.page.locator(f".st-key-export-{name}").get_by_role("button", name="CSV").click()
    for _ in range(600):
        app.page.wait_for_timeout(100)
        for path in set(folder.iterdir()) - before:
            if path.suffix not in (".part", ".crdownload") and path.stat().st_size:
                return pd.read_csv(path)
    pytest.fail(f"The table {name} was not saved.")


@pytest.mark.parametrize(
    ("saving_browser", "context", "widths"),
    [("firefox-esr", {}, [1280]), ("chromium", TABLET, [390, 820])],
    indirect=["saving_browser"],
    ids=["firefox", "narrow"],
)
def test_paste_analyse_name_label_and_download(saving_browser, visit, tmp_path, context, widths):
    app = visit(browser=saving_browser, **context)
    page, faults = app.page, []

    def check(where, shown):
        expect(page.get_by_text(shown).filter(visible=True).first).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        faults.extend(f"{where}, {fault}" for fault in layout_faults(app, widths))

    paste_from_clipboard(app, CATALOGUE["bulletin"].load()[0].text)
    press_analyse(app)
    check("Text", "Words read")
    for tab in ["Documents", "Preparation"]:
        open_tab(app, tab)
        check(tab, "harbour")
    for title in ["Grammar", "Train", "Trees", "Particles", "Topics"]:
        app.open(title)
        check(title, "harbour")
    for view in ["Map", "Trends", "Document", "Search", "Topic"]:
        open_view(app, view)
        check(view, "Back")
    type_in(app, "Topic name", "Boats")

    app.open("Changes")
    page.locator(".chart .tile").nth(1).click()
    check("Changes", "Why here?")
    type_in(app, "Label", "Second subject")
    page.get_by_role("radio", name="All documents").click()
    check("All documents", "True lengths")

    app.open("Project")
    check("Project", "1 document")
    assert "Boats" in list(table(app, "rtm-topics", tmp_path)["name"])
    assert table(app, "segments", tmp_path)["label"][1] == "Second subject"
    assert not faults, "\n".join(faults)
