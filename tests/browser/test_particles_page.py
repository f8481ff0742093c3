import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import filters
from benchmarks.driving.text_page import start_sample, upload
from rtm_explorer.pipeline import steps
from sample_corpora import CATALOGUE
from tests.browser.downloads import save


def open_particles(app, sample):
    start_sample(app, sample)
    app.open("Particles")
    expect(app.page.locator(".timeline .bars").first).to_be_attached()


def go_to(app, t):
    app.page.get_by_role("slider", name="Position").fill(str(t))


def pick(app, option):
    """Choose a context or a number of particles, and wait for the new drawing."""
    app.page.locator(".body").evaluate("body => body.classList.add('old')")
    app.page.get_by_role("radio", name=option, exact=True).click()
    expect(app.page.locator(".body:not(.old) .timeline .bars").first).to_be_attached()


def numbers(locator):
    found = re.findall(r"(\d[\d,]*\.?\d*)(%?)", " ".join(locator.all_text_contents()))
    return [float(n.replace(",", "")) / (100 if percent else 1) for n, percent in found]


def readout(app, name):
    return numbers(app.page.locator(f"[data-readout={name}]"))


def shown(values):
    """As near as two significant figures allow."""
    return pytest.approx(values, rel=0.05)


def next_words(app, column):
    entries = app.page.locator(f".model.{column} .listed")
    return entries.locator(".name").all_text_contents(), numbers(entries.locator(".value"))


def assert_shows(app, corpus, context, words, t, n_particles=200, rate=None, memory=False):
    """Every figure on the page, against the library's on the whole vocabulary."""
    model = filters.MeanShift(context, rate, memory)
    stream, alone = model.stream(n_particles), filters.MeanShift(context, 0).stream(1)
    run, exact = stream.update(words[: t + 1]), model.exact(words[: t + 1])
    unforgetting = alone.update(words[: t + 1])
    go_to(app, t)
    assert readout(app, "change") == shown([run.change[t], exact.change[t]])
    assert readout(app, "rate") == shown([run.rate[t], exact.rate[t]])
    assert readout(app, "size") == pytest.approx([run.effective_size[t], n_particles], rel=0.005)
    assert readout(app, "perplexity") + readout(app, "unforgetting") == pytest.approx(
        [run.perplexity, exact.perplexity, unforgetting.perplexity], rel=0.005
    )
    for column, source in (("particles", stream), ("unforgetting", alone)):
        predicted, (names, values) = source.next_words(), next_words(app, column)
        assert values == shown(np.sort(predicted)[::-1][: len(values)])
        assert values == shown([predicted[corpus.word_index[name]] for name in names])
    return stream


@pytest.fixture
def slides(app, analyse):
    corpus = analyse("slides").corpus
    open_particles(app, "slides")
    return corpus, filters.dirichlet([1, 1, 1]), corpus.word_ids(0)


def test_the_letters_are_tracked_as_the_library_does(app, slides):
    for t in (0, 30, 48, 99):
        stream = assert_shows(app, *slides, t)
        tracked = [readout(app, f"tracked-{index}")[0] for index in range(3)]
        assert tracked == shown(stream.next_words())
        shades = app.page.locator(".flow .word").evaluate_all(
            "words => words.map(word => parseFloat(word.style.getPropertyValue('--shade')))"
        )
        remembered = [stream.weights[stream.starts <= at].sum() * (at <= t) for at in range(100)]
        assert np.array(shades) / 42 == pytest.approx(remembered, abs=0.02)


def test_playback_runs_in_the_browser_and_the_place_is_kept(app, slides):
    page, position = app.page, app.page.locator(".player output")
    page.locator(".flow .word").nth(10).click()
    expect(position).to_have_text("Letter 11 of 100")
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Step back").click()
    expect(position).to_have_text("Letter 11 of 100")
    band = page.locator(".timeline .band").first.bounding_box()
    page.mouse.click(band["x"] + 0.805 * band["width"], band["y"] + 10)
    expect(position).to_have_text("Letter 81 of 100")

    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        window.sent = 0;
        WebSocket.prototype.send = function (data) { window.sent++; send.call(this, data); };
    }""")
    page.get_by_label("Speed").select_option("10")
    page.get_by_role("button", name="Play", exact=True).click()
    expect(position).to_have_text("Letter 100 of 100")
    assert page.evaluate("window.sent") <= 3  # Not one for each of 19 steps.
    page.get_by_role("button", name="Step back").click()
    before = page.evaluate("window.sent")
    page.wait_for_function(f"window.sent > {before}")
    app.settle()
    page.reload()
    expect(position).to_have_text("Letter 99 of 100")


def test_five_particles_are_visibly_worse_and_each_can_be_inspected(app, slides):
    go_to(app, 60)
    many = readout(app, "gap")[1]
    pick(app, "5")
    expect(app.page.locator(".player output")).to_have_text("Letter 61 of 100")
    assert readout(app, "gap")[1] > 4 * many
    assert_shows(app, *slides, 60, n_particles=5)

    model = filters.MeanShift(slides[1])
    trace = model.filter(slides[2], 5, trace=True).trace
    weights, starts = trace.weights[60], trace.starts[60]
    band, lanes = (app.page.locator(s).first.bounding_box() for s in (".timeline .band", ".family"))
    order = np.argsort(starts, kind="stable")
    heaviest = weights[order].argmax()
    middle = weights[order].cumsum()[heaviest] - weights.max() / 2
    app.page.mouse.move(band["x"] + 50, band["y"] + middle * band["height"])
    particle = order[heaviest]
    tip = app.page.locator(".tip")
    assert numbers(tip) == shown([particle + 1, weights[particle], 61 - starts[particle]])
    app.page.mouse.move(lanes["x"] + 50, lanes["y"] + particle / 5 * (lanes["height"] - 20) + 15)
    assert numbers(tip)[0] == particle + 1
    assert app.page.locator(".lineage").get_attribute("d")

    founders = np.arange(5)
    for t in range(60, 0, -1):
        founders = trace.ancestors[t, founders]
    assert readout(app, "founders") == [len(set(founders)), 61]
    marks = app.page.locator(".strip.size .resampled").get_attribute("d")
    assert marks.count("M") == trace.resampled.sum() > 0
    t = np.flatnonzero(trace.resampled)[0]
    go_to(app, t)
    expect(app.page.locator(".story")).to_contain_text(
        f"replaced {5 - len(set(trace.ancestors[t]))}"
    )

    # The exact line steps through the exact quantiles of the last change.
    line = app.page.locator(".contexts .exact").get_attribute("d")
    across = np.array(re.findall(r"[ML]([\d.]+),", line), float)
    left = float(app.page.locator(".timeline .band").first.get_attribute("x"))
    quantiles = np.searchsorted(
        model.last_change(slides[2])[t].cumsum(), np.arange(1, 100, 2) / 100
    )
    assert (across[::2] - left) / band["width"] * 100 == pytest.approx(quantiles, abs=0.2)


def test_generated_text_shows_its_truth_under_every_context(app, analyse):
    analysis, truth = analyse("planted"), CATALOGUE["planted"].truth()
    corpus, page = analysis.corpus, app.page
    open_particles(app, "planted")
    app.choose("Document", "1950 inland")
    starts = np.searchsorted(corpus.content.tokens, corpus.document_starts[1] + truth.starts[1])
    drawn = page.locator(".truth .true-change")
    expect(drawn.first).to_have_attribute("data-start", str(starts[1] - starts[0]))
    assert drawn.count() == len(starts) - 1
    names = [truth.topic_names[topic] for topic in truth.mixes[1].argmax(axis=1)]
    assert page.locator(".truth text").all_text_contents() == names
    word = page.locator(".tracked .word").first
    levels = truth.word_distributions(1)[
        :, truth.vocabulary.index(word.locator("text").first.text_content())
    ]
    heights = word.locator(".level").evaluate_all(
        "lines => lines.map(line => line.y1.baseVal.value)"
    )
    assert np.corrcoef(levels, heights)[0, 1] == pytest.approx(-1, abs=1e-4)

    words = corpus.word_ids(1)
    assert_shows(app, corpus, analysis[steps.MIXTURE], words, 150)
    pick(app, "MSM-LDA")
    assert_shows(app, corpus, analysis[steps.LDA], words, 150)
    pick(app, "MSM-DM")
    app.click("Settings")
    page.get_by_text("Remember the whole text").click()
    app.settle()
    page.get_by_role("textbox", name="Change rate").fill("0.1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Fixed change rate")).to_be_attached()
    page.keyboard.press("Escape")
    assert_shows(app, corpus, analysis[steps.MIXTURE], words, 150, rate=0.1, memory=True)


def test_a_long_document_comes_in_parts_and_everything_saves(app, analyse):
    analysis = analyse("spliced")
    corpus, page = analysis.corpus, app.page
    document = int(np.diff(corpus.content.document_starts).argmax())
    open_particles(app, "spliced")
    app.choose("Document", f"{document + 1}. {corpus.documents[document].id}")
    app.choose("Part", "Part 2 of 2")
    words = corpus.word_ids(document)
    words = words[len(words) // 2 :]
    expect(page.locator(".flow .word")).to_have_count(len(words))
    assert page.locator(".truth .true-change").count() > 0
    body = page.locator(".body").bounding_box()
    assert body["y"] + body["height"] <= 720
    table = pd.read_csv(save(page, "Data"))
    run = filters.MeanShift(analysis[steps.MIXTURE], memory=False).filter(words)
    np.testing.assert_allclose(table["change"], run.change, rtol=1e-4)
    for name, text in (
        ("particles", "Effective"),
        ("next-words", "Never"),
        ("family-tree", "back"),
    ):
        assert text in "".join(
            ElementTree.parse(save(page, f"Save {name} as SVG")).getroot().itertext()
        )
    assert save(page, "Save particles as PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("sample", "direction"), [("arabic", "rtl"), ("japanese", "ltr")])
def test_other_scripts_fit_a_projector(visit, sample, direction):
    app = visit(color_scheme="dark")
    open_particles(app, sample)
    flow = app.page.locator(".flow")
    expect(flow).to_have_css("direction", direction)
    assert CATALOGUE[sample].load()[0].text.startswith(flow.text_content())
    body, text, now = (app.page.locator(s).bounding_box() for s in (".body", ".text", ".flow .now"))
    assert body["y"] + body["height"] <= 720
    assert text["y"] <= now["y"] + now["height"] / 2 <= text["y"] + text["height"]


def test_markup_stays_text_and_tiny_documents_work(app, tmp_path):
    text = "Ships <img src=x> sail 😀 past **ships** and boats. " * 12
    for name, content in (("a", text), ("b", "Ships."), ("c", "It is.")):
        (tmp_path / f"{name}.txt").write_text(content, "utf-8")
    upload(app, *sorted(tmp_path.iterdir()))
    app.open("Particles")
    expect(app.page.locator(".flow")).to_contain_text(text[:200])
    app.choose("Document", "2. b")
    expect(app.page.locator(".player output")).to_have_text("Word 1 of 1")
    assert "NaN" not in app.page.locator(".body").inner_html()
    app.choose("Document", "3. c")
    expect(app.page.get_by_text("no modelled words")).to_be_visible()


def test_the_toolbar_keeps_to_one_row_with_many_documents(app, tmp_path):
    rows = ["?!", "Red apples grow. Blue boats sail. " * 200, *(f"Boat {n}" for n in range(600))]
    (tmp_path / "many.csv").write_text("\n".join(["text", *rows]))
    upload(app, tmp_path / "many.csv")
    for title, last in ("Particles", "Data"), ("Changes", "Words"):
        app.open(title)
        picker = app.page.locator(".st-key-document-choice").bounding_box()
        button = app.page.get_by_role("button", name=last).first.bounding_box()
        middles = [box["y"] + box["height"] / 2 for box in (button, picker)]
        assert middles[0] == pytest.approx(middles[1], abs=5)
