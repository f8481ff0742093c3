import re
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

import rtm
from benchmarks.driving.text_page import paste, start_sample
from rtm.grammar.trace import trace
from rtm_explorer.pipeline import steps
from tests.browser.downloads import save


def open_grammar(app, sample):
    start_sample(app, sample)
    app.open("Grammar")
    at_step(app.page, 0)
    return app.page


def at_step(page, step):
    expect(page.locator(".view:has(.headline)")).to_have_attribute("data-step", str(step))


def go_to_rule(page, rule):
    page.get_by_label("Go to rule").fill(str(rule))
    page.get_by_label("Go to rule").press("Enter")
    at_step(page, rule)


def expect_symbols(page, symbols, selector=".tile"):
    """Waits for the merge to finish."""
    tiles = page.locator(f'{selector}:not([data-symbol=""]):not([data-symbol="-1"])')
    expect(tiles).to_have_count(len(symbols))
    assert tiles.evaluate_all("all => all.map(tile => +tile.dataset.symbol)") == list(symbols)


def expect_contest(page, grammar, number):
    (step,) = trace(grammar, number - 1, number)
    pairs = [f"{grammar.labels[a]} + {grammar.labels[b]}" for a, b, _ in step.leaders]
    expect(page.locator(".contender title")).to_have_text(pairs)
    expect(page.locator(".contender .number")).to_have_text([f"{n:,}" for n in step.leaders[:, 2]])
    left = len(grammar.joins) - grammar.counts[:number].sum()
    expect(page.locator(".length")).to_contain_text(f"{left:,} symbols")
    expect(page.locator(".rules .rule").first).to_contain_text(f"R{number}{pairs[0]}")
    return step


def test_the_papers_figure_by_buttons_keys_and_play(app):
    page = open_grammar(app, "abc")
    expect_symbols(page, [0, 1, 2, 0, 1, 0, 1, 2])
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".headline")).to_contain_text("a + b occurs 3 times")
    expect_symbols(page, [3, 2, 3, 3, 2])
    expect_symbols(page, [3, 3, 3], ".tile.marked")
    page.locator(".contender", has_text="b + c").hover()
    expect_symbols(page, [1, 2, 1, 2], ".tile.marked")
    page.mouse.move(0, 0)
    page.keyboard.press("ArrowRight")
    expect_symbols(page, [4, 3, 4])
    page.keyboard.press("ArrowLeft")
    expect_symbols(page, [3, 2, 3, 3, 2])
    page.get_by_role("button", name="Step back").click()
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".headline")).to_contain_text("the last rule")
    expect_symbols(page, [4, 3, 4])
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    app.click("Formula")
    expect(page.locator(".katex-display")).to_have_count(1)


def test_scrubbing_shows_the_librarys_steps_and_the_place_is_kept(app, analyse):
    grammar = analyse("tale")[steps.GRAMMAR]
    page = open_grammar(app, "tale")
    for number in (len(grammar.rules), 1, 30):
        page.get_by_label("Position").fill(str(number))
        step = expect_contest(page, grammar, number)
        expect_symbols(page, rtm.repair(grammar.corpus, max_rules=number).symbols)
    assert step.n_tied > 2
    expect(page.locator(".headline")).to_contain_text(f"tied with {step.n_tied - 1} other pairs")
    page.locator(".rules .rule").first.click()
    expect(page.locator(".heading")).to_contain_text("R30")
    app.open("Text")
    app.open("Grammar")
    at_step(page, 30)
    page.reload()
    at_step(page, 30)


def test_guessing_hides_the_answer_until_asked(app):
    page = open_grammar(app, "abc")
    page.get_by_role("button", name="Guess the next pair").click()
    expect(page.locator(".contender .number")).to_have_text(["?"] * 4)
    expect(page.locator(".tile.marked, .winner")).to_have_count(0)
    page.get_by_role("button", name="b + c").click()
    expect(page.locator(".headline")).to_contain_text("✗ No. a + b occurs 3 times")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".headline")).to_contain_text("Which pair")
    at_step(page, 1)
    page.get_by_role("button", name="ab + c", exact=True).press("Enter")
    expect(page.locator(".headline")).to_contain_text("✓ Right")
    expect(page.locator(".score")).to_have_text("1 of 2 right")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Show the answer").click()
    expect(page.locator(".headline .sentence")).to_have_text(re.compile(r"^ab \+ c occurs twice"))


def test_rule_500_of_two_million_words(app, analyse):
    grammar = analyse("sotu")[steps.GRAMMAR]
    symbol = grammar.n_words + 499
    page = open_grammar(app, "sotu")
    go_to_rule(page, 500)
    expect_contest(page, grammar, 500)
    expect(page.locator(f'.tile.marked[data-symbol="{symbol}"]').first).to_be_visible()
    expect(page.locator(".source").first).to_contain_text(f"of its {grammar.counts[499]} places")
    box = page.get_by_label("Position").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    dragged_to = int(page.get_by_label("Position").input_value())
    assert dragged_to > 1000
    expect_contest(page, grammar, dragged_to)
    go_to_rule(page, 500)
    # Play runs on through the end of the steps that the browser holds.
    go_to_rule(page, 598)
    page.get_by_label("Speed").select_option("10")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("output")).to_have_text(re.compile(r"Step (60[3-9]|6[1-9]\d) of"))
    page.get_by_role("button", name="Pause").click()
    expect_contest(page, grammar, int(page.get_by_label("Position").input_value()))


def test_a_rule_up_close(app, analyse):
    grammar = analyse("tale")[steps.GRAMMAR]
    symbol = grammar.labels.index("morning bread")
    rule, longer = symbol - grammar.n_words + 1, grammar.built_on(symbol)
    page = open_grammar(app, "tale")
    page.get_by_placeholder("Find a phrase").fill("Morning")
    page.get_by_placeholder("Find a phrase").press("Enter")
    expect(page.locator(".found .entry")).to_have_count(1 + len(longer))
    page.locator(f'.found [data-key="{rule}"]').click()
    expect(page.locator(".heading .name")).to_have_text("morning bread")
    tree, graph = page.get_by_label("The rule's tree"), page.get_by_label("The rule graph")
    expect(tree.locator("text")).to_have_text([f"R{rule}", "morning", "bread"])
    expect(page.locator(".longer bdi")).to_have_text([grammar.labels[s] for s in longer])
    expect(page.locator(".uses mark")).to_have_text(["morning bread"] * grammar.counts[rule - 1])
    parent = longer[0] - grammar.n_words + 1
    graph.get_by_role("button", name=f"R{parent}:").click()
    expect(page.locator(".heading .name")).to_have_text(grammar.labels[longer[0]])
    page.get_by_role("button", name="Watch it being made").click()
    at_step(page, parent)

    page.get_by_placeholder("Find a phrase").fill("")
    page.get_by_role("radio", name="Most frequent").click()
    expect(page.locator(".heading .name")).to_have_text(grammar.labels[grammar.n_words])
    page.get_by_role("button", name="Later uses").click()
    expect(page.locator(".uses mark")).to_have_count(min(8, int(grammar.counts[0]) - 8))


def test_characters_other_text_and_settings(app, analyse):
    corpus = analyse("tale").corpus
    page = open_grammar(app, "tale")
    page.get_by_role("radio", name="Characters").click()
    expect(page.locator(".headline")).to_contain_text("characters")
    go_to_rule(page, 5)
    letters = rtm.prepare(corpus.documents, rtm.Preparation(units="characters", passage_length=0))
    expect_contest(page, rtm.repair(letters), 5)

    page.get_by_role("radio", name="Words").click()
    app.click("Try other text")
    page.get_by_role("textbox", name="Any text").fill("to be or not to be")
    app.click("Build its grammar")
    page.keyboard.press("Escape")
    expect(page.locator("output")).to_have_text("Step 0 of 1")
    app.click("Back to the project")

    app.click("Settings")
    page.get_by_role("textbox", name="Fewest repeats").fill("5")
    page.get_by_role("textbox", name="Fewest repeats").press("Enter")
    app.click("Rebuild")
    expect(page.locator("output")).to_have_text(f"Step 0 of {len(rtm.repair(corpus, 5).rules)}")


def test_right_to_left_text_in_the_dark_saves_as_it_is_shown(visit, analyse):
    corpus = analyse("arabic").corpus
    page = open_grammar(visit(color_scheme="dark"), "arabic")
    words = page.locator(".tiles .word")
    expect(words).to_have_text([corpus.wording(token, token) for token in range(corpus.n_tokens)])
    assert (np.diff([words.nth(token).bounding_box()["x"] for token in range(3)]) < 0).all()
    assert (
        corpus.wording(0, 0)
        in ElementTree.parse(save(page, "Save merges as SVG")).getroot().itertext()
    )
    assert save(page, "Save rule-graph as PNG").read_bytes().startswith(b"\x89PNG")


def test_a_text_with_no_repeats_says_so(app):
    paste(app, "Otters juggle pebbles. Herons stalk minnows. Beavers fell birches.")
    app.open("Grammar")
    expect(app.page.locator(".headline")).to_contain_text("There are no rules")
    expect(app.page.locator(".tiles .word")).to_have_count(9)
