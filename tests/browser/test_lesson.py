"""docs/guides/lesson.md, step by step, and a guess made in a saved file."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.driving import hurried
from benchmarks.driving.text_page import open_tab, start_sample
from sample_corpora import CATALOGUE
from tests.browser.downloads import save
from tests.docs.pages import ROOT

pytestmark = pytest.mark.thorough

MODEL_ON_SHOW = ".chart, .shaded, .flag, .panel, .scores"


def guess_first(app):
    app.page.get_by_text("Guess first", exact=True).click()
    app.settle()


def arrive(app, sample, title):
    start_sample(app, sample)
    app.open("Topics")
    guess_first(app)
    app.open(title)


def go_to(page, position):
    slider = page.get_by_role("slider", name="Position")
    slider.fill(str(position) if position >= 0 else slider.get_attribute("max"))


def type_sentence_of(app, guide):
    sentence = re.search(r": \*([^*]+)\*", (ROOT / "docs/guides" / guide).read_text("utf-8"))[1]
    words = sentence.split()
    app.page.get_by_placeholder("Or type your own sentence").fill(" ".join(words))
    expect(app.page.locator(".forest .word")).to_have_text([word.strip(".") for word in words])


def nodes(page, words):
    return page.get_by_role("button", name=re.compile(f"^{words}:", re.IGNORECASE))


def assert_only_rtm_parts(page, word):
    by_rtm = nodes(page, word).locator("text").all_text_contents()
    uses = page.locator(".token", has_text=re.compile(word, re.IGNORECASE))
    by_lda = uses.locator(".lda .number").all_text_contents()
    assert (len(by_rtm), len(set(by_rtm)), len(by_lda), len(set(by_lda))) == (2, 2, 2, 1)


def repetition_makes_a_grammar(app, page):
    start_sample(app, "tale")
    app.open("Grammar")
    app.click("Guess the next pair")
    app.click("Show the answer")
    expect(page.locator(".headline")).to_contain_text("is + the occurs 11 times, tied with one")
    app.click("Guess the next pair")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".headline")).to_contain_text(re.compile(r"here \+ is the .* R10"))


def words_make_topics(app, page):
    start_sample(app, "bulletin")
    app.open("Train")
    open_tab(app, "Watch training")
    expect(page.locator(".headline")).to_contain_text("nearly the same")
    go_to(page, -1)
    expect(page.locator(".topics li", has_text="library")).to_have_count(1)
    page.get_by_text("One pass of RTM", exact=True).click()
    expect(page.locator(".headline")).to_contain_text("“the bus” is worked out once, for its 7")


def a_topic_has_a_history(app, page):
    arrive(app, "sotu", "Topics")
    card = page.locator("article", has_text=re.compile(r"\bcuba\b"))
    expect(card).to_contain_text("When did it matter?")
    expect(page.locator("article svg")).to_have_count(0)
    card.get_by_role("button", name="Show the answer").click()
    expect(card).to_contain_text("Peak 1895–1899")


def a_topic_depends_on_its_phrase(app, page):
    app.open("Trees")
    type_sentence_of(app, "lesson.md")
    assert set(page.locator(".node text").all_text_contents()) == {"?"}
    expect(page.locator(".lda")).to_have_count(0)
    expect(nodes(page, "civil (war|rights)")).to_have_count(2)
    for node in nodes(page, "civil").all():
        node.click()
        page.locator(".choices button").first.click()
        expect(page.locator(".verdict")).to_be_visible()
    assert_only_rtm_parts(page, "civil")
    guess_first(app)
    type_sentence_of(app, "exercises.md")
    assert_only_rtm_parts(page, "middle")


def knowing_when_to_forget(app, page):
    arrive(app, "slides", "Particles")
    go_to(page, 49)
    for part in (".next svg", ".timeline svg", ".family svg", ".story", ".unread"):
        expect(page.locator(part).first).to_be_hidden()
    app.click("Show the answer: Which letter")
    expect(page.locator(".listed .entry:first-child .name")).to_have_text(["c", "a"])
    expect(page.locator(".actual .name").first).to_have_text("c")
    app.click("Show the answer: Where")
    expect(page.locator(".story")).to_contain_text(re.compile(r"replaced 1\d\d.* 5 letters"))
    expect(page.locator(".contexts")).to_contain_text("200 light ones")
    guess_first(app)
    for position, remembered in ((46, r"\d\d"), (47, r"\d")):
        go_to(page, position)
        expect(page.locator(".story")).to_contain_text(re.compile(f"remembers {remembered} "))


def hindsight_finds_the_change(app, page):
    arrive(app, "bulletin", "Changes")
    page.locator(".sentence", has_text="The public library is starting").click()
    page.keyboard.press("End")
    page.keyboard.press("Enter")
    app.settle()
    page.reload()
    expect(page.locator('.sentence[aria-pressed="true"]')).to_have_count(2)
    expect(page.locator(MODEL_ON_SHOW)).to_have_count(0)
    app.click("Show the answer")
    expect(page.locator(".panel")).to_contain_text("Against your guess")
    expect(page.locator(".boundary:not(.accepted)")).to_have_count(4)
    page.locator(".boundary .handle").first.click()
    expect(page.locator(".evidence .ending")).to_contain_text("harbour")
    expect(page.locator(".evidence .starting")).to_contain_text("library")
    app.choose("Method", "MSM-DM, at sentences")
    app.click("Filtered")
    expect(page.locator("polyline.filtered")).to_be_visible()
    guess_first(app)

    page.get_by_text("Join two texts", exact=True).click()
    paragraphs = CATALOGUE["bulletin"].load()[0].text.split("\n\n")
    for first in (paragraphs[8], paragraphs[6]):
        texts = {"First text": first, "Second text": paragraphs[0]}
        hurried.type_and_press(page, texts, "Join them", 0)
        expect(page.locator(".guess-bar")).to_contain_text("0 boundaries")
        expect(page.locator(MODEL_ON_SHOW)).to_have_count(0)
        page.locator(".sentence", has_text="The harbour wall will").click()
        app.click("Show the answer")
        expect(page.locator(".scores .own td")).to_have_text(["2", "0", "0", "100"])
        if first == paragraphs[8]:
            app.click("Change the texts")


def guessing_in_a_file(page, path):
    path.write_bytes(save(page, "Offline copy").read_bytes())
    page.goto(path.as_uri())
    expect(page.locator(".guess-bar")).to_contain_text("0 boundaries")
    page.locator(".sentence", has_text="Winter storms").click()
    page.reload()
    expect(page.locator(MODEL_ON_SHOW)).to_have_count(0)
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator(".hits tr", has_text="True joins").locator("td")).to_have_text(["1", "1"])


def test_each_step_of_the_lesson_shows_what_it_says(app, tmp_path):
    repetition_makes_a_grammar(app, app.page)
    words_make_topics(app, app.page)
    a_topic_has_a_history(app, app.page)
    a_topic_depends_on_its_phrase(app, app.page)
    knowing_when_to_forget(app, app.page)
    hindsight_finds_the_change(app, app.page)
    app.own_sites.append(tmp_path.as_uri())
    guessing_in_a_file(app.page, tmp_path / "changes.html")
