from playwright.sync_api import expect

from benchmarks.driving.text_page import start_sample


def test_subjects_are_learned_read_named_and_coded(app):
    start_sample(app, "interviews")
    app.open("Changes")
    page = app.page
    page.get_by_text("All documents").first.click()
    app.click("Learn the subjects")
    expect(page.locator(".legend button")).to_have_count(5)
    page.locator(".legend button").filter(has_text="sleep").click()
    app.settle()
    expect(page.locator("article")).to_have_count(5)
    expect(page.locator("article").first).to_contain_text("Interviewer 0:00:44: What is the")

    page.get_by_label("Name of the subject").fill("**Rest**")
    app.click("Make it a code")
    expect(page.get_by_text("The code of this name has 5 codings")).to_be_visible()
    page.get_by_label("Align subjects").check()
    page.locator(".strips svg").press("ArrowRight")
    page.locator(".strips svg").press("ArrowRight")
    expect(page.locator(".bar output")).to_contain_text("**Rest**")

    page.locator(".strips svg").press("Enter")
    expect(page.locator(".chart .tile")).to_have_count(4)
    expect(page.locator(".chart")).to_contain_text("**Rest**")
