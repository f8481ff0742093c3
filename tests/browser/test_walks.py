"""The two guides in docs/, step by step."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.topics_page import click_point, enter, open_view, rows, search
from rtm.explore.quoting import clock
from sample_corpora import CATALOGUE
from tests.browser.downloads import download

pytestmark = pytest.mark.thorough


def copied(app):
    app.page.get_by_role("button", name="Copy quotation").first.click()
    expect(app.page.get_by_role("button", name="Copied")).to_be_visible()
    return app.page.evaluate("navigator.clipboard.readText()")


def test_a_historian_finds_when_health_care_rose_and_quotes_the_passage(visit):
    app = visit(permissions=["clipboard-read", "clipboard-write"])
    page = app.page
    addresses = {address.id: address.text for address in CATALOGUE["sotu"].load()}
    text_page.start_sample(app, "sotu")
    app.open("Topics")

    search(app, "health care")
    expect(page.get_by_role("button", name="1961 Eisenhower, 1961-01-12")).to_be_visible()
    rates = pd.read_csv(download(page.locator(".st-key-word-use .data")))
    peak = rates["per 10,000 words"].idxmax()
    assert rates["group"][peak] == "1990–1994"
    click_point(app, "word-use", peak)
    expect(page.get_by_text(f"{rates['uses'][peak]} uses in 1990–1994")).to_be_visible()

    rows(app, "Concordance").filter(has_text="1994 Clinton").first.click()
    expect(page.locator(".focus").first).to_be_in_viewport()
    words, source = copied(app)[1:].rsplit("” ", 1)
    assert "health care" in words
    assert words in addresses["1994 Clinton"]
    assert source.startswith("(1994 Clinton, 1994-01-25, president: William J. Clinton")

    app.click("Back")
    rows(app, "Its topics").first.click()
    app.settle()
    enter(app, "Topic name", "Health care")
    shares = pd.read_csv(download(page.locator(".st-key-topic-prevalence .data")))
    assert set(shares["name"]) == {"Health care"}
    assert shares["share"][peak] > 5 * shares["share"][:20].mean()
    click_point(app, "topic-prevalence", peak)
    expect(page.get_by_text("Best passages in 1990–1994")).to_be_visible()
    words, source = copied(app)[1:].rsplit("” (", 1)
    assert 1990 <= int(source[:4]) <= 1994
    assert words.strip("…") in addresses[source.split(",")[0]]

    open_view(app, "Overview")
    expect(page.get_by_role("button", name="Health care", exact=True)).to_be_visible()
    app.open("Project")
    expect(page.get_by_text("We analysed 237 documents")).to_be_visible()
    report = download(page.get_by_role("button", name="HTML report"))
    offline = app.context.new_page()
    offline.set_content(report.read_text("utf-8"))
    expect(offline.get_by_role("heading", name="Health care")).to_be_visible()


def test_a_researcher_exports_corrected_segments_of_transcripts(app, tmp_path):
    page = app.page
    for interview in CATALOGUE["interviews"].load():
        cues = [
            f"0{clock(turn.start_time)}.000 --> 0{clock(turn.end_time)}.000\n"
            f"<v {turn.speaker}>{interview.text[turn.start : turn.end]}"
            for turn in interview.turns
        ]
        (tmp_path / f"{interview.id}.vtt").write_text("\n\n".join(["WEBVTT", *cues]), "utf-8")
    text_page.upload(app, *sorted(tmp_path.glob("*.vtt")))
    app.open("Changes")
    flags, details = page.locator(".flag"), page.get_by_role("region", name="Details")
    expect(flags.nth(2)).to_be_attached()
    suggested = flags.count()

    flags.last.click()
    details.get_by_role("button", name="Delete").click()
    expect(flags).to_have_count(suggested - 1)
    app.settle()
    page.locator(".words span").get_by_text("useful", exact=True).click()
    details.get_by_role("button", name="Add a boundary before this sentence").click()
    expect(flags).to_have_count(suggested)
    app.settle()
    enter(app, "Label", "College")
    enter(app, "Note", "=compare with the driver")

    app.open("Topics")
    search(app, "college")
    app.click("Exclude and retrain")
    expect(page.get_by_role("button", name="Put back and retrain")).to_be_enabled()

    app.open("Project")
    file = download(page.locator(".st-key-download-segments-xlsx button"))
    table = pd.read_excel(file, engine="openpyxl")
    assert table["document"].nunique() == 6
    baker = table[table["document"].str.startswith("Baker")]
    added = baker.iloc[1]
    assert added["text"].startswith("Was the college course useful?")
    assert (added["label"], added["note"]) == ("College", "=compare with the driver")
    assert (added["speakers"], added["start_seconds"]) == ("Interviewer; Baker", 21)
    assert not baker["text"].str.startswith("What does it mean for your family?").any()
    assert baker["start"].tolist()[1:] == baker["end"].tolist()[:-1]
