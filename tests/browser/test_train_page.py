"""The Train page, used by people who type and click with no Enter."""

import pytest
from playwright.sync_api import expect

from benchmarks.driving.driver import PAGES
from benchmarks.driving.hurried import PRESSES_MS, field, type_and_press
from benchmarks.driving.text_page import open_tab, start_sample
from benchmarks.driving.topics_page import enter, open_view
from rtm import evaluation
from rtm_explorer.pipeline import steps

_SHOWN_TEXT = """element => {
    const copy = element.cloneNode(true);
    for (const source of copy.querySelectorAll(".katex-mathml")) source.remove();
    return copy.textContent;
}"""


def open_section(app, sample, tab):
    start_sample(app, sample)
    app.open("Train")
    open_tab(app, tab)


@pytest.mark.parametrize("milliseconds", PRESSES_MS)
def test_each_button_uses_what_was_just_typed(app, analyse, milliseconds):
    page = app.page

    def use(entries, button, then, within=page):
        type_and_press(within, entries, button, milliseconds)
        app.settle()
        expect(within.get_by_text(then).first).to_be_visible()

    open_section(app, "bulletin", "Models")
    rtm, lda, mixture = page.get_by_test_id("stColumn").all()
    use({"Topics": "12"}, "Retrain RTM", "12 topics", rtm)
    use({"Topics": "9"}, "Train as in the paper", "9 topics", rtm)
    use({"Topics": "501"}, "Back to themes", "“Topics” cannot be 501: it must be at most 500", rtm)
    use({"Topics": "1"}, "Retrain LDA", "1 topic.", lda)
    use({"Kinds of passage": "1"}, "Retrain MSM-DM", "1 kind.", mixture)
    use({"Topics": "4"}, "Back to themes", "4 topics", rtm)

    open_tab(app, "Compare")
    first = evaluation.compare(analyse("bulletin")[steps.GRAMMAR], 4, seed=3).entrants[0]
    use({"Seed": "3"}, "Compare the models", f"{first.nats:.3f}")
    open_tab(app, "How many topics?")
    use({"From": "10", "To": "40"}, "Try these numbers", "Suggested: 10 topics")
    open_tab(app, "Stability")
    use({"Other seeds": "2"}, "Train from other seeds", "Of 4 topics")
    expect(page.locator(".rtm-table tbody tr")).to_have_count(3)


def test_a_press_during_a_retraining_keeps_what_is_under_way(app):
    open_section(app, "planted", "Models")
    card = app.page.get_by_test_id("stColumn").first
    card.get_by_text("Expert settings").click()
    slow = {"Topics": "12", "Most iterations": "400", "Convergence": "0"}
    type_and_press(card, slow, "Retrain RTM", 0)
    type_and_press(card, {}, "Train as in the paper", 0)
    type_and_press(card, {"Most iterations": "9"}, "Retrain RTM", 0)
    app.settle()
    expect(card).to_contain_text("12 topics. It stopped at its limit of 9 iterations")
    expect(card.get_by_role("button", name="Back to themes")).to_be_visible()
    expect(field(card, "Topics")).to_have_value("12")


def test_train_shows_names_and_every_pages_formulas_render(app):
    start_sample(app, "bulletin")
    app.open("Topics")
    open_view(app, "Topic")
    enter(app, "Topic name", "Our <own> name")
    app.open("Train")
    expect(app.page.locator(".rtm-topic-list").first).to_contain_text("Our <own> name")
    rendered = {}
    for title in PAGES:
        app.open(title)
        if (button := app.page.get_by_role("button", name="Formula")).count():
            button.click()
            formulas = app.page.get_by_test_id("stPopoverBody")
            expect(formulas.locator(".katex").first).to_be_visible()
            expect(formulas.locator(".katex-error, [style*='cc0000']")).to_have_count(0)
            assert not set("$\\") & set(formulas.evaluate(_SHOWN_TEXT)), title
            rendered[title] = formulas.locator(".katex-display").count()
            app.page.keyboard.press("Escape")
    assert rendered["Train"] == 2


def test_compare_shows_the_librarys_numbers_both_ways(app, analyse):
    open_section(app, "planted", "Compare")
    app.click("Compare the models")
    for entrant in evaluation.compare(analyse("planted")[steps.GRAMMAR], 6).entrants:
        row = app.page.get_by_role("row").filter(has_text=entrant.label).first
        expect(row).to_contain_text(f"{entrant.nats:.3f}")
        expect(row).to_contain_text(f"{entrant.nats + entrant.shape_nats:.3f}")


def test_the_sweep_finds_the_planted_number_and_retrains_with_it(app):
    open_section(app, "planted", "Models")
    type_and_press(app.page, {"Topics": "3"}, "Retrain RTM", 0)
    app.settle()
    open_tab(app, "How many topics?")
    app.click("Try these numbers")
    expect(app.page.get_by_text("Suggested: 6 topics")).to_be_visible()
    app.click("Retrain RTM and LDA with 6")
    expect(app.page.get_by_role("button", name="RTM and LDA have 6 now")).to_be_disabled()
    app.page.reload()
    expect(app.page.get_by_text("Suggested: 6 topics")).to_be_visible()


def test_the_sweeps_advice_goes_to_the_preset_that_was_tried(app):
    open_section(app, "bulletin", "How many topics?")
    app.choose("Preset", "paper")
    type_and_press(app.page, {"From": "3", "To": "3"}, "Try these numbers", 0)
    app.settle()
    app.click("Retrain RTM as in the paper with 3")
    open_tab(app, "Models")
    rtm, lda, _ = app.page.get_by_test_id("stColumn").all()
    expect(rtm).to_contain_text("3 topics")
    expect(rtm).to_contain_text("Back to themes")
    expect(lda).to_contain_text("5 topics")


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
