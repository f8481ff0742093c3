"""Forms filled in a hurry: typed, and clicked at once, with no Enter."""

import pytest
from playwright.sync_api import expect

import rtm
from benchmarks.driving.driver import App, Server
from benchmarks.driving.hurried import PRESSES_MS, button, field, press, type_and_press, type_into
from benchmarks.driving.text_page import (
    add_files,
    choose_source,
    figure,
    open_tab,
    paste,
    start_sample,
)
from rtm_explorer.pipeline import project_file

pytestmark = pytest.mark.thorough

TEXT = "The mills burned down. The mill was rebuilt. The old mill stands by the river. " * 4
APPLY = "Apply and analyse again"
STOP_WORDS = "Stop words, between commas or one a line"


def modelled(app):
    """The modelled words under the applied settings."""
    open_tab(app, "Documents")
    return set(app.page.locator(".marked .modelled").all_inner_texts())


def project_count(app):
    app.open("Project")
    return app.page.get_by_role("textbox", name="Project name").count()


@pytest.mark.parametrize("ms", PRESSES_MS)
def test_the_text_page_uses_what_its_fields_hold(app, ms):
    page = app.page
    choose_source(app, "Paste text")
    app.click("Options")
    type_into(field(page, "Encoding"), "morse")
    page.keyboard.press("Escape")
    type_and_press(page, {"Your text": "1901 mill\n1902 mill"}, "Analyse", ms)
    expect(page.get_by_role("alert")).to_contain_text("“Encoding” cannot be morse")
    field(page, "Your text").fill(TEXT)
    app.click("Options")
    type_and_press(page, {"Encoding": ""}, "Analyse", ms)
    expect(figure(app, "Words read")).to_have_text("60")

    open_tab(app, "Preparation")
    type_and_press(page, {"Fewest uses of a word": "0"}, APPLY, ms)
    expect(page.get_by_role("alert").first).to_contain_text("cannot be 0: it must be at least 1")
    type_and_press(page, {"Fewest uses of a word": "5"}, APPLY, ms)
    app.settle()
    assert modelled(app) == {"mill"}

    open_tab(app, "Preparation")
    type_into(field(page, "Fewest uses of a word"), "1")
    app.click("Edit the stop list")
    type_into(field(page, STOP_WORDS), "the, was, by, down, old, burned, stands")
    page.keyboard.press("Escape")
    press(button(page, APPLY), ms)
    app.settle()
    assert modelled(app) == {"mills", "mill", "rebuilt", "river"}

    open_tab(app, "Preparation")
    app.click("Leave out words or phrases")
    type_and_press(page, {"Words to leave out": "river"}, APPLY, ms)
    app.settle()
    for is_merged in (True, False):
        page.get_by_text("Merge word forms").click()
        press(button(page, APPLY), ms)
        app.settle()
        expect(page.get_by_role("checkbox", name="Merge word forms")).to_be_checked(
            checked=is_merged
        )
        expect(page.get_by_text("In all,")).to_contain_text(f"Vocabulary: {3 - is_merged}.")
    press(button(page, APPLY), ms)
    expect(page.get_by_text("These settings are already in use")).to_be_visible()

    # What is typed and not applied waits there, whether a tab or a page is chosen next.
    type_into(field(page, "Words per passage"), "33")
    press(page.get_by_role("tab", name="What was read"), ms)
    expect(figure(app, "Vocabulary")).to_have_text("3")
    open_tab(app, "Preparation")
    type_into(field(page, "Fewest uses of a word"), "2")
    press(page.get_by_test_id("stTopNavLink").filter(has_text="Project").last, ms)
    expect(page.get_by_role("heading", name="Your projects")).to_be_visible()
    app.open("Text")
    open_tab(app, "Preparation")
    expect(field(page, "Words per passage")).to_have_value("33")
    expect(field(page, "Fewest uses of a word")).to_have_value("2")


@pytest.mark.parametrize("ms", PRESSES_MS)
def test_reading_grammar_and_particles_use_what_their_fields_hold(app, tmp_path, ms):
    page = app.page
    rows = [f"25/04/62,{'A long name that all share ' * 2}{name},{TEXT}" for name in ("ann", "bob")]
    (tmp_path / "rows.csv").write_text("\n".join(["date,id,text", *rows]))
    add_files(app, tmp_path / "rows.csv")
    press(button(page, "Analyse"), ms)
    expect(figure(app, "Documents")).to_have_text("2")
    open_tab(app, "Files and columns")
    type_and_press(page, {"Two-digit years start in": "1800"}, "Read again and analyse", ms)
    expect(page.get_by_role("cell", name="1862-04-25").first).to_be_visible()
    app.settle()

    app.open("Grammar")
    app.click("Settings")
    page.get_by_text("Expert settings").click()
    type_and_press(page, {"Most rules": "3"}, "Rebuild", ms)
    expect(page.locator("output")).to_have_text("Step 0 of 3")
    page.keyboard.press("Escape")
    app.settle()
    type_into(field(page, "Find a phrase"), "zebra")
    press(page.get_by_role("radio", name="Longest"), ms)
    expect(page.get_by_text("“zebra” does not occur")).to_be_visible()
    expect(page.get_by_role("radio", name="Longest")).to_be_checked()
    app.click("Try other text")
    type_into(page.get_by_role("textbox", name="Any text"), "to be or not to be")
    press(button(page, "Build its grammar"), ms)
    rules = rtm.repair(rtm.prepare(["to be or not to be"])).rules
    expect(page.locator("output")).to_have_text(f"Step 0 of {len(rules)}")

    app.open("Particles")
    page.get_by_role("button", name="search").click()
    type_into(page.get_by_role("textbox", name="Find a document"), "bob")
    page.keyboard.press("Escape")
    expect(page.get_by_role("combobox", name="Document")).to_have_value(
        "2. …name that all share bob (1862-04-25)"
    )
    app.click("Settings")
    for rate, shown in ("0.05", "5.0%"), ("0.1", "10%"), ("0,2", "20%"), ("0.3", "30%"):
        type_into(field(page, "Change rate"), rate)
        page.keyboard.press("Enter")
        expect(page.locator("[data-readout=rate]")).to_have_text(f"{shown}, exact {shown}")
    type_into(field(page, "Change rate"), "2")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_have_text(
        "“Change rate” cannot be 2: it must be at most 1."
    )


def test_analyse_waits_for_uploads_and_makes_one_project(app, tmp_path):
    page, held = app.page, []
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"{TEXT} {name * 3}")
    add_files(app, tmp_path / "a.txt")
    page.route("**/upload_file/**", lambda route: held.append(route))
    page.locator("input[type=file]").set_input_files(tmp_path / "b.txt")
    press(button(page, "Analyse"), 0)
    expect(page.locator("button[data-waiting]")).to_be_visible()
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(figure(app, "Documents")).to_have_text("2")
    app.settle()

    choose_source(app, "Paste text")
    field(page, "Your text").fill(TEXT)
    button(page, "Analyse").dblclick(delay=20)
    expect(figure(app, "Documents")).to_have_text("1")
    assert project_count(app) == 2


def test_a_button_keeps_its_press_when_the_page_shifts_but_not_when_the_pointer_leaves(app):
    page = app.page
    choose_source(app, "Paste text")
    field(page, "Your text").fill(TEXT)
    button(page, "Analyse").hover()
    page.mouse.down()
    page.mouse.move(900, 100, steps=4)
    page.mouse.up()
    app.settle()
    button(page, "Analyse").hover()
    page.mouse.down()
    page.locator(".st-key-rtm-header").evaluate("header => header.style.paddingTop = '90px'")
    page.mouse.up()
    expect(figure(app, "Words read")).to_have_text("60")
    assert project_count(app) == 1


def test_each_tab_keeps_its_project_and_what_is_typed(visit, tmp_path, analyse):
    saved = tmp_path / f"study{project_file.SUFFIX}"
    saved.write_bytes(project_file.to_bytes(analyse("abc").project))
    with Server(tmp_path / "workspace") as server:
        first = visit(server)
        paste(first, TEXT)
        second = App.__new__(App)
        vars(second).update(vars(first), page=first.context.new_page())
        add_files(second, saved)
        second.click("Analyse")
        expect(figure(second, "Characters read")).to_have_text("8")

        first.page.reload()
        second.page.reload()
        expect(figure(first, "Words read")).to_have_text("60")
        expect(figure(second, "Characters read")).to_have_text("8")
        assert "?" not in first.page.url

        open_tab(first, "Preparation")
        type_into(field(first.page, "Fewest uses of a word"), "5")
        with first.page.expect_websocket(), second.page.expect_websocket():
            server.restart()
        expect(first.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED"
        )
        first.settle()
        press(button(first.page, APPLY), 0)
        first.settle()
        assert modelled(first) == {"mill"}


def test_what_is_typed_outlasts_an_instant_change_of_page(app):
    start_sample(app, "bulletin")
    open_tab(app, "Preparation")
    type_into(field(app.page, "Fewest uses of a word"), "3")
    link = app.page.get_by_test_id("stTopNavLink").filter(has_text="Project").last
    link.evaluate("(link) => { document.activeElement.blur(); link.click(); }")
    expect(app.page.get_by_role("heading", name="Your projects")).to_be_visible()
    app.open("Text")
    open_tab(app, "Preparation")
    expect(field(app.page, "Fewest uses of a word")).to_have_value("3")
