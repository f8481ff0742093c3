"""What is typed into a saved field arrives, whatever happens next."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.driver import Server
from benchmarks.driving.hurried import PRESSES_MS, button, field, press, type_and_press, type_into
from benchmarks.driving.topics_page import open_view

pytestmark = pytest.mark.thorough


def open_topic(app, sample="bulletin"):
    text_page.start_sample(app, sample)
    app.open("Topics")
    open_view(app, "Topic")
    return field(app.page, "Topic name"), field(app.page, "Topic note")


def reload(app):
    app.page.reload()
    app.settle()


@pytest.mark.parametrize("milliseconds", PRESSES_MS)
def test_typed_text_is_kept_on_leaving_and_is_in_the_next_download(app, milliseconds):
    name, note = open_topic(app)
    page = app.page
    type_into(name, "Harbour")
    page.keyboard.press("Tab")
    page.keyboard.type("Typed while the name is being saved.", delay=15)
    press(page.get_by_test_id("stTopNavLink").filter(has_text="Train").last, milliseconds)
    expect(page.locator(".rtm-topic-list").first).to_contain_text("Harbour")
    app.open("Topics")
    expect(note).to_have_value("Typed while the name is being saved.")

    with page.expect_download() as started:
        type_and_press(page, {"Topic name": "=Quay"}, "Save the data of Words", milliseconds)
    assert set(pd.read_csv(started.value.path())["name"]) == {"'=Quay"}

    type_into(note, "Left by a reload")
    reload(app)
    expect(note).to_have_value("Left by a reload")


def test_saving_a_name_leaves_the_list_of_topics_open_and_hiding_gives_no_other_its_text(app):
    name, _ = open_topic(app)
    page, box = app.page, app.page.get_by_role("combobox", name="Topic").first
    type_into(name, "Harbour")
    with page.expect_response("**/edits"):
        box.click()
    page.wait_for_timeout(1000)  # Time for a rerun that should not come.
    page.get_by_role("option", selected=False).first.click()
    app.settle()
    expect(name).to_have_value("")

    app.choose("Topic", "Harbour")
    page.get_by_text("Hide", exact=True).click()
    app.settle()
    open_view(app, "Document")
    expect(page.locator('.strip [title^="A hidden topic"]').first).to_be_visible()


def test_a_refused_edit_stays_on_screen_with_its_text(app):
    name, _ = open_topic(app)
    name.fill("long " * 50)
    name.blur()
    refusal = app.page.get_by_role("alert").filter(has_text="Not saved")
    expect(refusal).to_contain_text("A name can have 200 characters")
    expect(refusal).to_contain_text("long long long")
    name.fill("Short")
    name.blur()
    expect(refusal).to_be_hidden()


def test_edits_made_while_the_server_is_down_show_as_unsaved_and_are_then_stored(visit, tmp_path):
    with Server(tmp_path) as server:
        app = visit(server)
        name, note = open_topic(app)
        server.kill()
        type_into(name, "While down")
        type_into(note, "Also")
        note.blur()
        unsaved = app.page.get_by_text("Not saved yet")
        expect(unsaved).to_contain_text("2 edits")
        expect(name).to_contain_class("unsaved")
        server.start()
        expect(unsaved).to_be_hidden()
        app.settle()
        expect(app.page.get_by_role("combobox", name="Topic").first).to_have_value(
            re.compile("While down")
        )

        server.kill()
        type_into(note, "In a tab that is then closed")
        note.blur()
        expect(unsaved).to_be_visible()
        app.page.close()
        server.start()
        app.page = app.context.new_page()
        app.open("Topics")
        expect(field(app.page, "Topic note")).to_have_value("In a tab that is then closed")

        server.kill()
        expect(button(app.page, "Tour")).to_be_disabled()
        server.start()
        expect(button(app.page, "Tour")).to_be_enabled()
        app.settle()
        open_view(app, "Overview")
        expect(button(app.page, "While down")).to_be_visible()


def test_a_name_with_no_topic_is_listed_and_placed_by_hand(app):
    page = app.page
    name, note = open_topic(app, "planted")
    for number in range(1, 7):
        app.choose("Topic", f"{number} · ")
        type_into(name, f"Theme {number}")
        type_into(note, f"Note {number}")
    app.open("Train")
    type_and_press(page, {"Topics": "4"}, "Start afresh", 0)
    app.settle()
    app.open("Topics")
    page.get_by_text("2 topics that you wrote on found no place here").click()
    lost = page.get_by_role("list", name="With no topic").get_by_role("listitem")
    expect(lost).to_have_count(2)
    expect(lost.first).to_contain_text("Was topic")
    title = lost.first.locator("b").inner_text()
    lost.first.get_by_role("combobox").select_option(index=1)
    app.settle()
    expect(lost).to_have_count(2)
    expect(lost.locator("b").filter(has_text=title)).to_have_count(0)
    button(lost.first, "Delete").click()
    button(lost.first, "Delete for good").click()
    expect(lost).to_have_count(1)
    app.click("Keep them")
    reload(app)
    expect(page.locator("summary").get_by_text("followed")).to_have_count(0)
    expect(page.get_by_text("1 topic that you wrote on found no place here")).to_be_visible()
    app.choose("Topic", "1 · ")
    expect(name).to_have_value(title)
