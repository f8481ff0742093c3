"""The Train page's Compare, How many topics? and Stability sections."""

from playwright.sync_api import expect

from benchmarks.driving.text_page import open_tab, start_sample
from rtm import evaluation
from rtm_explorer.pipeline import steps


def open_section(app, sample, tab):
    start_sample(app, sample)
    app.open("Train")
    open_tab(app, tab)


def test_compare_shows_the_librarys_numbers_both_ways(app, analyse):
    open_section(app, "planted", "Compare")
    app.click("Compare the models")
    for entrant in evaluation.compare(analyse("planted")[steps.GRAMMAR], 6).entrants:
        row = app.page.get_by_role("row").filter(has_text=entrant.label).first
        expect(row).to_contain_text(f"{entrant.nats:.3f}")
        expect(row).to_contain_text(f"{entrant.nats + entrant.shape_nats:.3f}")


def test_the_sweep_finds_the_planted_number_and_retrains_with_it(app):
    open_section(app, "planted", "Models")
    topics = app.page.get_by_role("spinbutton", name="Topics").first
    topics.fill("3")
    topics.press("Enter")
    app.settle()
    app.click("Retrain RTM")
    open_tab(app, "How many topics?")
    app.click("Try these numbers")
    expect(app.page.get_by_text("Suggested: 6 topics")).to_be_visible()
    app.click("Retrain RTM and LDA with 6")
    expect(app.page.get_by_role("button", name="RTM and LDA have 6 now")).to_be_disabled()
    app.page.reload()
    expect(app.page.get_by_text("Suggested: 6 topics")).to_be_visible()


def test_a_stability_bar_opens_what_its_topic_became(app, analyse):
    open_section(app, "planted", "Stability")
    app.click("Train from other seeds")
    expect(app.page.get_by_text("Of 6 topics, 6 came back")).to_be_visible()
    model = analyse("planted")[steps.RTM]
    least_steady = evaluation.stability(model).per_topic.argmin()
    bar = app.page.locator(".bars .point").first
    bar.scroll_into_view_if_needed()
    bar.click(force=True)
    yours = app.page.get_by_role("row").filter(has_text="Yours")
    expect(yours).to_contain_text(", ".join(model.top_words()[least_steady]))


def test_a_text_too_short_to_hold_out_gets_a_plain_message(app):
    open_section(app, "abc", "Compare")
    app.click("Compare the models")
    expect(app.page.get_by_text("too short to hold a part of it out")).to_be_visible()
