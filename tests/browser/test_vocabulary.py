import re

from playwright.sync_api import expect

from benchmarks.driving.text_page import open_tab, start_sample
from benchmarks.driving.topics_page import open_view, search


def test_a_phrase_is_kept_as_one_word_from_any_page_and_parted_again(app, tmp_path):
    page = app.page
    start_sample(app, "interviews")
    expect(page.get_by_role("cell", name="Conversational filler")).to_be_visible()

    app.open("Grammar")
    phrase = page.locator(".heading .name").inner_text()
    app.click("Keep as one word")
    expect(page.get_by_text(f"Kept as one word: “{phrase}”.")).to_be_visible()
    expect(page.locator(".heading .name")).not_to_have_text(phrase)
    app.click("Undo")
    expect(page.locator(".heading .name")).to_have_text(phrase)

    app.open("Text")
    open_tab(app, "Preparation")
    page.get_by_role("textbox", name="Phrases to keep as one word").fill("night shift\nsea level")
    app.click("Add synonyms from a file")
    (tmp_path / "synonyms.csv").write_text("job,work\n")
    page.locator("input[type=file]").set_input_files(tmp_path / "synonyms.csv")
    expect(page.get_by_role("textbox", name="Synonyms")).to_have_value("job,work")
    page.keyboard.press("Escape")
    app.click("Apply and analyse again")
    expect(page.get_by_role("alert")).to_contain_text("The term “sea level” does not occur")

    app.open("Topics")
    search(app, "night shift")
    app.click("Part its words again")
    expect(page.get_by_role("button", name="Keep as one word")).to_be_visible()

    open_view(app, "Topic")
    join = page.get_by_role("button", name=re.compile("^Join .* into one word$")).first
    phrase = join.get_attribute("aria-label").removeprefix("Join ").removesuffix(" into one word")
    join.click()
    expect(page.get_by_text(f"Kept as one word: “{phrase}”, after 1 other.")).to_be_visible()
