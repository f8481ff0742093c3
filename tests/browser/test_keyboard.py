"""Using the app with no pointer."""

import re

from playwright.sync_api import expect

from benchmarks.driving.text_page import start_sample
from benchmarks.driving.topics_page import open_view

MOST_TABS = 80


def tab_to(page, control, key="Tab"):
    control.wait_for()
    for _ in range(MOST_TABS):
        if control.evaluate("(element) => element.matches(':focus-visible')"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} does not reach {control}")


def button(page, name):
    return page.get_by_role("button", name=name).first


def check_player(app, said):
    page, keys = app.page, app.page.keyboard
    tab_to(page, button(page, "Step forward"))
    keys.press("Enter")
    expect(said).to_have_text(re.compile(r"^Step 1 of \d+\. .* becomes R1\.$"))

    tab_to(page, button(page, "Play"), "Shift+Tab")
    keys.press("Space")
    expect(page.locator(".player output")).to_contain_text("Step 3 of")
    assert said.text_content().startswith("Step 1 of")  # Nothing new while it plays.
    keys.press("Space")
    expect(said).to_have_text(re.compile(r"^Step [3-9]"))

    tab_to(page, page.locator(".found button").first)
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(page.locator(".found button").nth(1)).to_have_attribute("aria-current", "true")
    expect(page.locator(".found button").nth(1)).to_be_focused()
    keys.press("Tab")
    expect(button(page, "Watch it being made")).to_be_focused()


def check_editor(app, said):
    page, keys = app.page, app.page.keyboard
    text, flags = page.get_by_role("group", name="The text"), page.locator(".flag")
    mine, suggested = page.locator(".flag.accepted[data-name*=Mine]"), flags.count()
    tab_to(page, text)
    keys.press("n")
    expect(said).to_contain_text("Start of segment 2")
    for key in ["Shift+ArrowRight", "Shift+ArrowRight", "Enter"]:
        keys.press(key)
    expect(button(page, "Add a boundary")).to_be_focused()
    keys.press("Enter")
    expect(said).to_contain_text("Boundary added. Start of segment 3")
    keys.type("Mine\n")
    app.settle()
    expect(flags).to_have_count(suggested + 1)
    added_at = int(mine.get_attribute("data-token"))

    tab_to(page, button(page, "Later →"))
    keys.press("Enter")
    app.settle()
    assert int(mine.get_attribute("data-token")) > added_at
    expect(button(page, "Later →")).to_be_focused()
    keys.press("Escape")
    expect(text).to_be_focused()

    tab_to(page, button(page, "Delete"))
    keys.press("Enter")
    app.settle()
    expect(flags).to_have_count(suggested)
    expect(text).to_be_focused()


def check_coding(app, said):
    page, keys = app.page, app.page.keyboard
    text = page.get_by_role("document", name="The document")
    tab_to(page, text)
    for key in ["ArrowDown", "ArrowRight", "ArrowRight", "Shift+ArrowRight"]:
        keys.press(key)
    expect(page.get_by_role("dialog", name="Coding")).to_be_visible()
    keys.type("Start\n")
    expect(said).to_have_text("Coded as Start.")
    app.settle()
    assert "".join(text.locator(".coded").all_text_contents()) == "started as"
    expect(text).to_be_focused()


def test_a_player_the_editor_of_changes_and_coding_need_no_pointer(app):
    start_sample(app, "interviews")
    said = app.page.locator("#rtm-said")
    app.open("Grammar")
    check_player(app, said)
    app.open("Changes")
    check_editor(app, said)
    app.open("Topics")
    open_view(app, "Document")
    check_coding(app, said)
