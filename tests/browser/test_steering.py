"""Steering topics on the Topics page, by people who type and click with no Enter."""

from playwright.sync_api import expect

from benchmarks.driving.hurried import button, field, press, type_and_press
from benchmarks.driving.text_page import start_sample
from benchmarks.driving.topics_page import enter, open_view, rows

KEYWORDS = "A topic a line: its name, a colon and its keywords"


def open_card(app, word):
    open_view(app, "Overview")
    app.page.locator("article").filter(has_text=word).first.click()
    app.settle()


def click(app, label):
    app.page.get_by_role("button", name=label, exact=True).filter(visible=True).first.click()
    app.settle()


def test_a_topic_is_steered_and_every_step_is_undone_after_a_reload(app):
    page, cards = app.page, app.page.locator("article")
    start_sample(app, "planted")
    app.open("Topics")
    expect(cards.get_by_text("Firm", exact=True)).to_have_count(6)
    for word, name in ("wheat", "Farming"), ("orbit", "<b>Space</b>"):
        open_card(app, word)
        enter(app, "Topic name", name)
    expect(page.get_by_text("Firm: found in")).to_be_visible()

    words = rows(app, "Words")
    page.get_by_role("button", name="Take planet out").click()
    page.get_by_role("button", name="Take rocket out").click()
    expect(page.get_by_role("button", name="Free rocket")).to_be_visible()
    expect(page.get_by_role("button", name="Free planet")).to_be_visible()
    expect(words.filter(has_text="planet")).to_have_count(0)
    button(page, "Pin or take out").click()
    type_and_press(page, {"Words, between commas": "violin"}, "Pin to this topic", 0)
    expect(page.get_by_role("button", name="Unpin violin")).to_be_visible()
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Split", exact=True).first.dblclick()
    expect(page.get_by_text("(<b>Space</b>) into topics").first).to_be_visible()
    app.settle()
    button(page, "Merge").click()
    page.get_by_role("combobox", name="Merge this topic with").click()
    page.get_by_role("option", name="Farming").click()
    press(button(page, "Merge these topics"), 0)
    expect(page.get_by_text("1 topic that you wrote on found no place")).to_be_visible()
    page.keyboard.press("Escape")
    app.settle()
    click(app, "Set aside")
    expect(page.get_by_text("All shares are of the remainder")).to_be_visible()

    page.reload()
    open_view(app, "Overview")
    expect(cards).to_have_count(6)
    expect(cards.last).to_contain_text("Set aside")
    button(page, "Undo").click()
    expect(page.get_by_text("All shares are of the remainder")).to_have_count(0)
    app.settle()
    button(page, "All steps").click()
    button(page, "Undo from here").click()
    expect(button(page, "All steps")).to_have_count(0)
    expect(cards.filter(has_text="<b>Space</b>")).to_contain_text("planet")
    expect(cards.filter(has_text="Farming")).to_contain_text("wheat")
    expect(page.get_by_text("found no place")).to_have_count(0)


def test_keywords_are_typed_or_read_and_train_says_what_it_split(app):
    page, cards = app.page, app.page.locator("article")
    start_sample(app, "planted")
    app.open("Topics")
    button(page, "Keywords").click()
    type_and_press(page, {KEYWORDS: "Air: zeppelin"}, "Use these keywords", 0)
    expect(page.get_by_text("The topic “Air” has no keyword to start from")).to_be_visible()
    file = {"name": "k.csv", "mimeType": "text/csv", "buffer": b"Sky,orbit,zeppelin"}
    page.locator("input[type=file]").set_input_files(file)
    expect(field(page, KEYWORDS)).to_have_value("Sky: orbit, zeppelin")
    press(button(page, "Use these keywords"), 0)
    expect(page.get_by_text("Of the keywords of “Sky”, “zeppelin” is not")).to_be_visible()
    expect(cards.filter(has_text="planet").locator("header")).to_contain_text("1Sky")

    app.open("Train")
    card = page.get_by_test_id("stColumn").first
    type_and_press(card, {"Topics": "7"}, "Retrain RTM", 0)
    expect(card).to_contain_text("Split topic")
    expect(card.locator(".rtm-topic-list li").first).to_contain_text("Sky: orbit")
    app.settle()
    type_and_press(card, {"Topics": "4"}, "Start afresh", 0)
    expect(card).to_contain_text("Started afresh.")
    expect(card.locator(".rtm-topic-list li")).to_have_count(4)
